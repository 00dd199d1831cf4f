// Turns XML into a checked job. Every fault throws an Error of kLoadErrorType with the file and line.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "job/job.hpp"
#include "job/load_error.hpp"
#include "job/xml.hpp"
#include "value/waiter.hpp"

namespace scriptella {

// What a job is loaded with. It outlives the job.
struct LoadContext {
  const Registry& registry;
  const std::map<std::string, std::string>& externalProperties;
  Waiter& waiter;
  std::function<void(const std::string&)> warn;
  const Scope* caller = nullptr;  // For a sub-job.
  Files* files = nullptr;         // For a sub-job: its caller's.
  const Job* callingJob = nullptr;
};

// `root` is an `<etl>` element.
Job loadJob(const XmlNode& root, const std::string& file, const std::string& folder, const LoadContext& context);

// The root element of the job file at `path`.
XmlNode readJobFile(const std::string& path, const LoadContext& context);
// The absolute folder of the file at `path`.
std::string folderOfJob(const std::string& path);

// A job with only its properties and settings, for a command to add connections and elements to.
Job emptyJob(const std::string& file, const std::string& folder, const LoadContext& context);

// The driver that `driver="name"` selects or, if `name` is empty, `url`. Throws Error.
std::shared_ptr<const Driver> selectDriver(const Registry& registry, std::string_view name, std::string_view url);

// Content that is just `text`.
Content textContent(std::string text, const Driver& driver, const Registry& registry);

}  // namespace scriptella
