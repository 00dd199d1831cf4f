#include "drivers/sqlite/page_cache.hpp"

#include <utility>

namespace scriptella::sqlite {
namespace {

struct GrownCaches {
  static constexpr int kMost = 2;
  int count = 0;
};

}  // namespace

void PageCache::review() {
  // A scan or an append reads a page for dozens of rows.
  constexpr std::size_t kStatementsPerMiss = 8;
  const std::size_t statements = std::exchange(sinceReview_, 0);
  int misses = 0;
  int unused = 0;
  sqlite3_db_status(database_.handle(), SQLITE_DBSTATUS_CACHE_MISS, &misses, &unused, 1);
  if (isSettled_ || static_cast<std::size_t>(misses) * kStatementsPerMiss < statements) return;
  isSettled_ = true;
  int& grown = run_.shared<GrownCaches>().count;
  if (grown == GrownCaches::kMost) return;
  ++grown;
  database_.control("PRAGMA main.cache_size=-16000");
}

}  // namespace scriptella::sqlite
