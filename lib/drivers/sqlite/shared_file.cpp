#include "drivers/sqlite/shared_file.hpp"

namespace scriptella::sqlite {

SharedFile::SharedFile(RunContext& run, std::string path, Database& database, Transaction& transaction)
    : users_(run.shared<Directory>().users), path_(std::move(path)), database_(database), transaction_(transaction) {
  if (!path_.empty()) users_->emplace(path_, this);
}

SharedFile::~SharedFile() {
  std::erase_if(*users_, [this](const auto& user) { return user.second == this; });
}

void SharedFile::makeRoomForOthers(bool expectsMore) const {
  if (!expectsMore && users_->count(path_) < 2) return;
  const auto [first, end] = users_->equal_range(path_);
  for (auto user = first; user != end; ++user) user->second->keepChangesInMemory();
}

// Writing a page to the file before the commit would lock every reader out.
void SharedFile::keepChangesInMemory() const {
  // Unlike `off`, a number of pages takes effect inside a transaction too.
  database_.control("PRAGMA main.cache_spill=2000000001");
}

void SharedFile::clearReaders() const {
  const auto [first, end] = users_->equal_range(path_);
  for (auto user = first; user != end; ++user) {
    if (user->second != this) user->second->transaction_.yieldFile();
  }
}

}  // namespace scriptella::sqlite
