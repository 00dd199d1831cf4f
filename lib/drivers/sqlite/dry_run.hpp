// Keeps a dry run from changing anything through the statements that SQLite runs outside a transaction.
#pragma once

#include <ctime>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/sqlite/database.hpp"
#include "drivers/sqlite/settings.hpp"

namespace scriptella::sqlite {

// What to open: a file that a real run would create becomes a temporary one.
std::string dryRunName(const Location& location);

class DryRun {
 public:
  enum class Treatment : std::uint8_t {
    Run,            // It changes only the connection.
    InTransaction,  // The rollback undoes it.
    Skip,
    Done,  // It has been carried out in another way.
  };

  DryRun() = default;
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;
  // Removes the files that ATTACH created. Destroy it after the database is closed.
  ~DryRun();

  // For a PRAGMA, VACUUM, ATTACH or DETACH that is not prepared yet. `isInTransaction` is as the job sees it.
  static Treatment treat(Database& database, std::string_view sql, bool isInTransaction);
  // Call it after such a statement has run.
  void noteAttachedFiles(Database& database);

 private:
  const std::time_t started_ = std::time(nullptr);
  std::vector<std::string> createdFiles_;
};

}  // namespace scriptella::sqlite
