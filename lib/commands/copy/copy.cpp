// `scriptella copy`: looks at both ends, writes the job that a person would, and has the engine run it.
#include <algorithm>

#include "commands/copy/first_passes.hpp"
#include "driver/file/rejects.hpp"
#include "io/path.hpp"
#include "scriptella/commands.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace copy {
namespace {

void checkPatternSparesTarget(const Request& request) {
  const End& source = request.source;
  if (!source.isFile() || request.target.path.empty() || !isPattern(source.path, request.folder)) return;
  if (matchesPattern(source.path, request.folder, request.target.path)) {
    throw Error("the pattern '" + source.url + "' matches the target " + request.target.path);
  }
}

JobOutline plan(const Request& request, FirstPasses& passes) {
  checkPatternSparesTarget(request);
  if (request.source.type == End::Type::Mongodb) passes.warnOfEmptyCollection();
  const End::Type target = request.target.type;
  if (target == End::Type::Json && request.source.hasDocuments()) return jsonJob(request, {});

  const ExistingTable table = passes.inspectTarget();
  if (table.exists && request.ifTableExists == IfTableExists::Fail) {
    throw Error("the target already has " + inQuotes(request.table) +
                "; say what to do with it: --append, --replace or --key=COLUMN");
  }
  const SourceProfile profile = passes.surveySource();
  checkColumns(request, profile);
  if (target == End::Type::Json) return jsonJob(request, profile);
  if (target == End::Type::Csv) return csvJob(request, profile);
  return request.target.isSql() ? sqlJob(request, profile, table) : mongodbJob(request, profile, table);
}

// A survey keeps nothing, so when it meets too many unreadable records, this job fails likewise and publishes them.
Job rejectingJob(const Request& request, const FirstPasses& passes, const Error& cause) {
  Job job =
      passes.load({{{kSourceId, request.source}, {kTargetId, {}}}, {sourceQuery(request, {}), {kTargetId, "fail"}}});
  // Should the source have changed meanwhile, the copy must still not pass for done.
  const auto fail = [cause](const ConnectionConfig&) -> std::unique_ptr<Connection> { throw Error(cause); };
  job.connections.back().driver =
      std::make_shared<const Driver>(Driver{.name = "copy", .open = fail, .supportsDryRun = true});
  job.connections.back().lazy = true;
  return job;
}

class CopyJob final : public JobSource {
 public:
  explicit CopyJob(CopyOptions options) : request_(requestFor(options)), printJob_(std::move(options.printJob)) {}

  Job load(const LoadContext& context, FirstPass* firstPass) override {
    FirstPasses passes(request_, context, firstPass);
    JobOutline outline;
    try {
      outline = plan(request_, passes);
    } catch (const Error& error) {
      if (printJob_ || std::ranges::count(error.diagnostic().types, kTooManyRejectsType) == 0) throw;
      return rejectingJob(request_, passes, error);
    }
    if (!printJob_) return passes.loadGuarded(outline);
    if (firstPass != nullptr) printJob_(outline.xml(Passwords::FromEnvironment));
    return emptyJob("copy", request_.folder, context);
  }

 private:
  const Request request_;
  const std::function<void(std::string_view)> printJob_;
};

}  // namespace
}  // namespace copy

EtlExecutor copyJob(CopyOptions options, Properties properties) {
  return EtlExecutor(std::make_unique<copy::CopyJob>(std::move(options)), std::move(properties));
}

std::string copyJobText(CopyOptions options, Properties properties) {
  std::string xml;
  options.printJob = [&](std::string_view text) { xml = text; };
  copyJob(std::move(options), std::move(properties)).execute();
  return xml;
}

}  // namespace scriptella
