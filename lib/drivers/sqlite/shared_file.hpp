// Lets the connections of one job that name the same file work side by side: one writes and the others read.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "driver/run_context.hpp"
#include "drivers/sqlite/database.hpp"
#include "drivers/sqlite/transaction.hpp"

namespace scriptella::sqlite {

// One connection's use of its file.
class SharedFile {
 public:
  // `path` is empty for a database that has no file.
  SharedFile(RunContext& run, std::string path, Database& database, Transaction& transaction);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  // Call it once the connection is open. `expectsMore` says that another one may name the file later.
  void makeRoomForOthers(bool expectsMore) const;
  // Has the other connections let go of the file, if they have only read it.
  void clearReaders() const;

 private:
  using Users = std::multimap<std::string, const SharedFile*>;
  struct Directory {
    std::shared_ptr<Users> users = std::make_shared<Users>();
  };

  void keepChangesInMemory() const;

  const std::shared_ptr<Users> users_;
  const std::string path_;
  Database& database_;
  Transaction& transaction_;
};

}  // namespace scriptella::sqlite
