// The "scriptella" driver: each line of a script names a job file, which runs with the script's variables.
#include <algorithm>

#include "driver/connection.hpp"
#include "drivers/built_in.hpp"
#include "expr/template.hpp"
#include "io/path.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

constexpr const char* kErrorType = "scriptella.driver.scriptella.ScriptellaProviderException";

void runJob(const ConnectionConfig& config, std::string_view url, const Scope& caller) {
  try {
    config.run->runSubJob(resolveFileUrl(url, config.jobFolder), caller);
  } catch (Error& error) {
    std::vector<std::string>& types = error.diagnostic().types;
    if (std::ranges::find(types, kErrorType) == types.end()) types.emplace_back(kErrorType);
    throw;
  }
}

class SubJobScript final : public PreparedScript {
 public:
  SubJobScript(const ConnectionConfig& config, std::string_view text, Compiler& compiler) : config_(config) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      if (!trimmed(line).empty()) lines_.emplace_back(line, compiler);
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
  }

  void run(const ScriptCall& call) override {
    for (const Template& line : lines_) {
      const std::string url = line.expand(call.scope);
      if (!trimmed(url).empty()) runJob(config_, trimmed(url), call.scope);
    }
  }

 private:
  const ConnectionConfig& config_;
  std::vector<Template> lines_;
};

class SubJobConnection final : public CompiledConnection {
 public:
  explicit SubJobConnection(const ConnectionConfig& config)
      : CompiledConnection(config), config_(config), readOnly_(config.flag("readonly", false)) {
    if (!readOnly_ && !config.url.empty()) runJob(config, config.url, run().properties());
  }

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override {
    return std::make_unique<SubJobScript>(config_, readOnly_ ? std::string_view() : source.text, compiler);
  }
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    throw Error("the scriptella driver runs no query; name the job in a <script>");
  }

 private:
  const ConnectionConfig& config_;
  const bool readOnly_;
};

}  // namespace

void registerSubJobDriver(Registry& registry) {
  registry.addDriver({.name = "scriptella",
                      .open = [](const ConnectionConfig& config) { return std::make_unique<SubJobConnection>(config); },
                      .errorTypes = {kErrorType},
                      .supportsDryRun = true,
                      .changesVariables = true});
}

}  // namespace scriptella
