// SQLite's result codes as errors. The library has no call that gives a code's name.
#include <array>
#include <utility>

#include "drivers/sql/sql_connection.hpp"
#include "drivers/sqlite/database.hpp"

namespace scriptella::sqlite {
namespace {

constexpr int kPrimaryMask = 0xFF;

#define NAMED(code) std::pair<int, const char*>(code, #code)
constexpr std::array kCodeNames{NAMED(SQLITE_ERROR),
                                NAMED(SQLITE_INTERNAL),
                                NAMED(SQLITE_PERM),
                                NAMED(SQLITE_ABORT),
                                NAMED(SQLITE_BUSY),
                                NAMED(SQLITE_LOCKED),
                                NAMED(SQLITE_NOMEM),
                                NAMED(SQLITE_READONLY),
                                NAMED(SQLITE_INTERRUPT),
                                NAMED(SQLITE_IOERR),
                                NAMED(SQLITE_CORRUPT),
                                NAMED(SQLITE_NOTFOUND),
                                NAMED(SQLITE_FULL),
                                NAMED(SQLITE_CANTOPEN),
                                NAMED(SQLITE_PROTOCOL),
                                NAMED(SQLITE_EMPTY),
                                NAMED(SQLITE_SCHEMA),
                                NAMED(SQLITE_TOOBIG),
                                NAMED(SQLITE_CONSTRAINT),
                                NAMED(SQLITE_MISMATCH),
                                NAMED(SQLITE_MISUSE),
                                NAMED(SQLITE_NOLFS),
                                NAMED(SQLITE_AUTH),
                                NAMED(SQLITE_FORMAT),
                                NAMED(SQLITE_RANGE),
                                NAMED(SQLITE_NOTADB),
                                NAMED(SQLITE_ERROR_MISSING_COLLSEQ),
                                NAMED(SQLITE_ERROR_RETRY),
                                NAMED(SQLITE_ERROR_SNAPSHOT),
                                NAMED(SQLITE_IOERR_READ),
                                NAMED(SQLITE_IOERR_SHORT_READ),
                                NAMED(SQLITE_IOERR_WRITE),
                                NAMED(SQLITE_IOERR_FSYNC),
                                NAMED(SQLITE_IOERR_DIR_FSYNC),
                                NAMED(SQLITE_IOERR_TRUNCATE),
                                NAMED(SQLITE_IOERR_FSTAT),
                                NAMED(SQLITE_IOERR_UNLOCK),
                                NAMED(SQLITE_IOERR_RDLOCK),
                                NAMED(SQLITE_IOERR_DELETE),
                                NAMED(SQLITE_IOERR_BLOCKED),
                                NAMED(SQLITE_IOERR_NOMEM),
                                NAMED(SQLITE_IOERR_ACCESS),
                                NAMED(SQLITE_IOERR_CHECKRESERVEDLOCK),
                                NAMED(SQLITE_IOERR_LOCK),
                                NAMED(SQLITE_IOERR_CLOSE),
                                NAMED(SQLITE_IOERR_DIR_CLOSE),
                                NAMED(SQLITE_IOERR_SHMOPEN),
                                NAMED(SQLITE_IOERR_SHMSIZE),
                                NAMED(SQLITE_IOERR_SHMLOCK),
                                NAMED(SQLITE_IOERR_SHMMAP),
                                NAMED(SQLITE_IOERR_SEEK),
                                NAMED(SQLITE_IOERR_DELETE_NOENT),
                                NAMED(SQLITE_IOERR_MMAP),
                                NAMED(SQLITE_IOERR_GETTEMPPATH),
                                NAMED(SQLITE_IOERR_CONVPATH),
                                NAMED(SQLITE_IOERR_VNODE),
                                NAMED(SQLITE_IOERR_AUTH),
                                NAMED(SQLITE_IOERR_BEGIN_ATOMIC),
                                NAMED(SQLITE_IOERR_COMMIT_ATOMIC),
                                NAMED(SQLITE_IOERR_ROLLBACK_ATOMIC),
                                NAMED(SQLITE_IOERR_DATA),
                                NAMED(SQLITE_IOERR_CORRUPTFS),
                                NAMED(SQLITE_LOCKED_SHAREDCACHE),
                                NAMED(SQLITE_LOCKED_VTAB),
                                NAMED(SQLITE_BUSY_RECOVERY),
                                NAMED(SQLITE_BUSY_SNAPSHOT),
                                NAMED(SQLITE_BUSY_TIMEOUT),
                                NAMED(SQLITE_CANTOPEN_NOTEMPDIR),
                                NAMED(SQLITE_CANTOPEN_ISDIR),
                                NAMED(SQLITE_CANTOPEN_FULLPATH),
                                NAMED(SQLITE_CANTOPEN_CONVPATH),
                                NAMED(SQLITE_CANTOPEN_SYMLINK),
                                NAMED(SQLITE_CORRUPT_VTAB),
                                NAMED(SQLITE_CORRUPT_SEQUENCE),
                                NAMED(SQLITE_CORRUPT_INDEX),
                                NAMED(SQLITE_READONLY_RECOVERY),
                                NAMED(SQLITE_READONLY_CANTLOCK),
                                NAMED(SQLITE_READONLY_ROLLBACK),
                                NAMED(SQLITE_READONLY_DBMOVED),
                                NAMED(SQLITE_READONLY_CANTINIT),
                                NAMED(SQLITE_READONLY_DIRECTORY),
                                NAMED(SQLITE_ABORT_ROLLBACK),
                                NAMED(SQLITE_CONSTRAINT_CHECK),
                                NAMED(SQLITE_CONSTRAINT_COMMITHOOK),
                                NAMED(SQLITE_CONSTRAINT_FOREIGNKEY),
                                NAMED(SQLITE_CONSTRAINT_FUNCTION),
                                NAMED(SQLITE_CONSTRAINT_NOTNULL),
                                NAMED(SQLITE_CONSTRAINT_PRIMARYKEY),
                                NAMED(SQLITE_CONSTRAINT_TRIGGER),
                                NAMED(SQLITE_CONSTRAINT_UNIQUE),
                                NAMED(SQLITE_CONSTRAINT_VTAB),
                                NAMED(SQLITE_CONSTRAINT_ROWID),
                                NAMED(SQLITE_CONSTRAINT_PINNED),
                                NAMED(SQLITE_CONSTRAINT_DATATYPE)};
#undef NAMED

// A code that is newer than this list goes by its primary code's name.
const char* codeName(int extendedCode) {
  const char* nearest = "SQLITE_ERROR";
  for (const auto& [code, name] : kCodeNames) {
    if (code == extendedCode) return name;
    if (code == (extendedCode & kPrimaryMask)) nearest = name;
  }
  return nearest;
}

}  // namespace

Error sqliteError(int extendedCode, std::string_view text) {
  const int primary = extendedCode & kPrimaryMask;
  Diagnostic diagnostic{.message = std::string("[") + codeName(extendedCode) + "] " + std::string(text),
                        .types = sql::sqlErrorTypes(kErrorType, primary == SQLITE_CONSTRAINT),
                        .codes = {std::to_string(primary)},
                        .vendorCode = primary};
  if (extendedCode != primary) diagnostic.codes.push_back(std::to_string(extendedCode));
  return Error(std::move(diagnostic));
}

}  // namespace scriptella::sqlite
