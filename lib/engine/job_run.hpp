// One run of one loaded job: opens its connections, runs its elements, and commits or rolls back.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "engine/runner.hpp"
#include "io/files.hpp"
#include "job/loader.hpp"

namespace scriptella {

// What a job shares with its sub-jobs.
struct RunSettings {
  const Registry& registry;
  Monitor& monitor;
  StackGuard& stack;
  bool dryRun = false;
  bool timesElements = false;
};

class JobRun final : public RunContext, public Monitor::Subject {
 public:
  JobRun(Job job, const RunSettings& settings, JobRun* caller = nullptr);
  JobRun(const JobRun&) = delete;
  JobRun& operator=(const JobRun&) = delete;
  ~JobRun();

  // Throws Error or Cancelled, after rolling back. Either way every connection is closed.
  void execute();
  // Whether the connections opened, so that a failure is no longer one of setup.
  [[nodiscard]] bool isSetUp() const noexcept { return setUp_; }
  [[nodiscard]] ExecutionStatistics statistics() const;
  // What a failure could not undo, to end its message with. Empty if there is nothing.
  [[nodiscard]] std::string describeKeptWork() const;

  void checkpoint() override { settings_.monitor.checkpoint(); }
  [[nodiscard]] const Scope& properties() const override { return job_.properties->scope(); }
  [[nodiscard]] const HostFunctions& functions() const override { return settings_.registry.functions(); }
  [[nodiscard]] Files& files() override { return files_; }
  [[nodiscard]] Partition partition() const override { return job_.partition; }
  [[nodiscard]] unsigned threads() const override { return threads_; }
  [[nodiscard]] std::vector<const ConnectionConfig*> lazyConnections(std::string_view driver) const override;
  void warn(std::string_view message) override { settings_.monitor.log(LogLevel::Warning, message); }
  void inform(std::string_view message) override { settings_.monitor.log(LogLevel::Info, message); }
  void debug(std::string_view message) override { settings_.monitor.log(LogLevel::Debug, message); }
  [[nodiscard]] bool isDebugging() const override { return settings_.monitor.logs(LogLevel::Debug); }
  void countRejected() override { ++rejectedRows_; }
  void runSubJob(const std::string& path, const Scope& caller) override;
  void scan(BlockSource& source, const std::function<void(Block&)>& visit) override;

  void describe(Progress& progress) const override;
  void flushOutputs() override { files_.flushInPlace(); }

 private:
  SharedObjects& sharedObjects() override { return caller_ != nullptr ? caller_->sharedObjects() : sharedObjects_; }

  void setUp();
  void runElements();
  void finishElement(Node& element);
  [[nodiscard]] std::vector<std::vector<Link*>> planClosing();
  void commit(const std::vector<Link*>& links);
  void abandon();
  template <typename Work>
  void onLink(Link& link, const Work& work);

  Job job_;
  const RunSettings settings_;
  JobRun* const caller_;
  const unsigned depth_, threads_;
  Files files_;
  SharedObjects sharedObjects_;
  std::deque<Link> links_;
  std::vector<std::unique_ptr<Node>> elements_;
  Runner runner_;
  Monitor::Subject* outerSubject_ = nullptr;
  std::size_t finishedElements_ = 0;
  std::uint64_t rejectedRows_ = 0, finishedSubJobs_ = 0;
  bool setUp_ = false;
};

}  // namespace scriptella
