// Executors for a job in a file or a string.
#include <filesystem>
#include <optional>

#include "commands/transformation/transformation.hpp"
#include "engine/job_source.hpp"
#include "scriptella/executor.hpp"

namespace scriptella {
namespace {

class XmlJob final : public JobSource {
 public:
  XmlJob(std::string name, std::string folder, std::optional<std::string> xml)
      : name_(std::move(name)), folder_(std::move(folder)), xml_(std::move(xml)) {}

  Job load(const LoadContext& context, FirstPass* /*firstPass*/) override {
    const XmlNode root = xml_ ? parseXml(*xml_, name_) : atLine({}, 0, [&] { return readJobFile(name_, context); });
    const std::string folder = xml_ ? std::filesystem::absolute(folder_).string() : folderOfJob(name_);
    if (root.name == "Transformation") return loadTransformation(root, name_, folder, context);
    return loadJob(root, name_, folder, context);
  }

 private:
  const std::string name_, folder_;
  const std::optional<std::string> xml_;
};

}  // namespace

EtlExecutor EtlExecutor::fromFile(const std::string& path, Properties properties) {
  return EtlExecutor(std::make_unique<XmlJob>(path, "", std::nullopt), std::move(properties));
}

EtlExecutor EtlExecutor::fromString(std::string xml, Properties properties, const std::string& baseFolder) {
  return EtlExecutor(std::make_unique<XmlJob>("<string>", baseFolder.empty() ? "." : baseFolder, std::move(xml)),
                     std::move(properties));
}

}  // namespace scriptella
