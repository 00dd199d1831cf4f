#include "drivers/sql/options.hpp"

#include <array>

#include "value/errors.hpp"

namespace scriptella::sql {
namespace {

constexpr std::uint64_t kDefaultMostStatementBytes = std::uint64_t{256} << 20;

Isolation isolationOf(const ConnectionConfig& config) {
  struct Level {
    std::string_view name, number;
    Isolation isolation;
  };
  static constexpr std::array<Level, 4> kLevels{{{"READ_UNCOMMITTED", "1", Isolation::ReadUncommitted},
                                                 {"READ_COMMITTED", "2", Isolation::ReadCommitted},
                                                 {"REPEATABLE_READ", "4", Isolation::RepeatableRead},
                                                 {"SERIALIZABLE", "8", Isolation::Serializable}}};
  const std::string* const property = config.find("transaction.isolation");
  if (property == nullptr) return Isolation::Default;
  const std::string_view given = trimmed(*property);
  for (const Level& level : kLevels) {
    if (equalsIgnoringCase(given, level.name) || given == level.number) return level.isolation;
  }
  throw Error(
      "the property 'transaction.isolation' must be READ_UNCOMMITTED, READ_COMMITTED, REPEATABLE_READ or "
      "SERIALIZABLE, not " +
      inQuotes(given));
}

std::optional<std::uint64_t> hint(const ConnectionConfig& config, std::string_view name) {
  if (config.find(name) == nullptr) return std::nullopt;
  return config.count(name, 0);
}

Syntax syntaxOf(const ConnectionConfig& config, Dialect dialect) {
  Syntax syntax{.dialect = dialect,
                .separator = std::string(trimmed(config.text("statement.separator", ";"))),
                .separatorAlone = config.flag("statement.separator.singleline", false),
                .keepFormat = config.flag("keepformat", false),
                .substitutes = config.flag("substitution", true),
                .pastesRaw = config.flag("substitution.raw", false)};
  if (syntax.separator.empty()) syntax.separator = ";";
  return syntax;
}

}  // namespace

Options::Options(const ConnectionConfig& config, Dialect dialect)
    : syntax(syntaxOf(config, dialect)),
      autocommit(config.flag("autocommit", false)),
      autocommitSize(config.count("autocommit.size", 0)),
      mostStatementBytes(config.count("statement.maxSize", kDefaultMostStatementBytes)),
      isolation(isolationOf(config)),
      batchSize(hint(config, "statement.batchSize")),
      fetchSize(hint(config, "statement.fetchSize")),
      cacheSize(hint(config, "statement.cache")) {
  // Checked, though a query always sees earlier statements.
  static_cast<void>(config.flag("flushBeforeQuery", false));
}

}  // namespace scriptella::sql
