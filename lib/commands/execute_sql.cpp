// `scriptella execute-sql`: a job of one connection, and one script that includes the file.
#include <sys/stat.h>

#include "engine/job_source.hpp"
#include "io/path.hpp"
#include "scriptella/commands.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

class SqlFileJob final : public JobSource {
 public:
  explicit SqlFileJob(ExecuteSqlOptions options) : options_(std::move(options)), folder_(workingFolder()) {}

  Job load(const LoadContext& context, FirstPass* /*firstPass*/) override {
    Job job = emptyJob("execute-sql", folder_, context);
    atLine(job.file, 0, [&] { job.connections.push_back(connectionFor(*job.properties, context.registry)); });
    Element script{.location = "/etl/script[1]"};
    script.content.parts.push_back(
        {.type = ContentPart::Type::Include, .text = joinPath(folder_, options_.file), .hrefIsPath = true});
    script.content.hasInclude = true;
    job.elements.push_back(std::move(script));
    return job;
  }

 private:
  [[nodiscard]] ConnectionSpec connectionFor(const JobProperties& properties, const Registry& registry) const {
    ConnectionSpec spec{{.url = properties.expand(options_.url),
                         .user = properties.expand(options_.user),
                         .password = properties.expand(options_.password),
                         .jobFolder = folder_}};
    if (!options_.substitution) spec.config.properties.emplace_back("substitution", "false");
    spec.driver = selectDriver(registry, properties.expand(options_.driver), spec.config.url);
    // Such a driver would replace the file with the text of the SQL.
    if (spec.driver->publishesFiles) {
      throw Error("--url must name a SQL database, not a file of the driver " + inQuotes(spec.driver->name));
    }
    return spec;
  }

  const ExecuteSqlOptions options_;
  const std::string folder_;
};

}  // namespace

EtlExecutor executeSqlJob(ExecuteSqlOptions options, Properties properties) {
  using Reason = CommandError::Reason;
  if (options.url.empty()) throw CommandError(Reason::BadOptions, "execute-sql needs --url");
  struct stat status {};
  if (::stat(options.file.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) {
    throw CommandError(Reason::MissingInput, "there is no SQL file " + options.file);
  }
  return EtlExecutor(std::make_unique<SqlFileJob>(std::move(options)), std::move(properties));
}

}  // namespace scriptella
