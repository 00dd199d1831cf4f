// The content of a script, query or handler, compiled for its connection at most once for each text that it has.
#pragma once

#include <memory>
#include <vector>

#include "engine/link.hpp"

namespace scriptella {

class Body {
 public:
  Body(const Content& content, Link& link, const HostFunctions& functions)
      : content_(content), link_(link), compiler_(functions) {}

  [[nodiscard]] Link& link() const noexcept { return link_; }
  [[nodiscard]] const Compiler& compiler() const noexcept { return compiler_; }
  [[nodiscard]] bool isBlank() const;

  // Every call gives the same `connection`, which is one of the link's.
  void runScript(const ScriptCall& call) {
    if (content_.hasInclude) return runIncludes(call);
    script(call.connection, call.scope).run(call);
  }
  // For content without includes.
  PreparedScript& script(CompiledConnection& connection, const Scope& scope) {
    if (versions_.empty()) versionFor(readWhole(scope), connection, false);
    return *versions_.front().script;
  }
  PreparedQuery& query(CompiledConnection& connection, const Scope& scope) {
    if (versions_.empty() || content_.hasInclude) return *versionFor(readWhole(scope), connection, true).query;
    return *versions_.front().query;
  }

  // Destroys what was compiled, as must happen before the connection ends its transaction.
  void release() noexcept { versions_.clear(); }

 private:
  struct Version {
    SourceText source;
    std::unique_ptr<PreparedScript> script;
    std::unique_ptr<PreparedQuery> query;
  };

  void runIncludes(const ScriptCall& call);
  [[nodiscard]] SourceText readWhole(const Scope& scope) const;
  Version& versionFor(SourceText source, CompiledConnection& connection, bool isQuery);

  const Content& content_;
  Link& link_;
  Compiler compiler_;
  std::vector<Version> versions_;  // Includes may give another text at each execution.
};

}  // namespace scriptella
