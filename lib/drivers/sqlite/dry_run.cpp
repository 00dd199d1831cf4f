#include "drivers/sqlite/dry_run.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "drivers/sql/lexer.hpp"

namespace scriptella::sqlite {
namespace {

// A new file's time comes from a coarser clock, which may lag behind.
bool isEmptyFileFrom(const std::string& path, std::time_t earliest) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 && status.st_size == 0 && status.st_mtime + 1 >= earliest;
}

}  // namespace

std::string dryRunName(const Location& location) {
  const std::string& path = location.path;
  if (path.empty() || !location.mayCreate || ::access(path.c_str(), F_OK) == 0) return location.name;
  // If it could not be created, opening it fails as in a real run.
  return ::access(path.substr(0, path.rfind('/') + 1).c_str(), W_OK) == 0 ? "" : location.name;
}

DryRun::~DryRun() {
  for (const std::string& path : createdFiles_) {
    if (isEmptyFileFrom(path, started_)) ::unlink(path.c_str());
  }
}

DryRun::Treatment DryRun::treat(Database& database, std::string_view sql, bool isInTransaction) {
  sql::Lexer lexer(sql, sql::Dialect::Sqlite);
  if (lexer.accept("ATTACH")) return Treatment::Run;
  if (!lexer.accept("PRAGMA")) return Treatment::Skip;
  std::string name = sql::nameOf(lexer.take(), sql::Dialect::Sqlite);
  if (lexer.accept('.')) name = sql::nameOf(lexer.take(), sql::Dialect::Sqlite);
  name = lowerAscii(name);
  const bool sets = lexer.accept('=') || lexer.accept('(');
  if (name == "wal_checkpoint" || (sets && name == "journal_mode")) return Treatment::Skip;
  if (name == "synchronous" || name == "temp_store") {
    return sets && database.isInTransaction() && !isInTransaction ? Treatment::Skip : Treatment::Run;
  }
  if (name != "foreign_keys") return Treatment::InTransaction;
  if (!sets || isInTransaction) return Treatment::Run;
  // Unlike the pragma, this works inside the transaction that a dry run never ends.
  const sql::Token value = lexer.take();
  const bool isQuoted = value.kind == sql::TokenKind::String || value.kind == sql::TokenKind::QuotedName;
  const bool isOn = parseFlag(isQuoted ? sql::nameOf(value, sql::Dialect::Sqlite) : value.text).value_or(false);
  sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_ENABLE_FKEY, isOn ? 1 : 0, nullptr);
  return Treatment::Done;
}

void DryRun::noteAttachedFiles(Database& database) {
  for (const auto& attached : database.select("PRAGMA database_list")) {
    if (attached[1] != "main" && isEmptyFileFrom(attached[2], started_)) createdFiles_.push_back(attached[2]);
  }
}

}  // namespace scriptella::sqlite
