// Gives a connection a larger page cache once it shows that it needs one, as when it fills an index in random order.
// A load that only appends is faster with SQLite's small default. A job grows only so many, to bound its memory.
#pragma once

#include <cstddef>

#include "driver/run_context.hpp"
#include "drivers/sqlite/database.hpp"

namespace scriptella::sqlite {

class PageCache {
 public:
  PageCache(RunContext& run, Database& database) : run_(run), database_(database) {}

  // Call it before so many statements run.
  void expect(std::size_t statements) {
    sinceReview_ += statements;
    if (sinceReview_ >= kStatementsPerReview) review();
  }
  // Leaves the size as it is from now on.
  void settle() noexcept { isSettled_ = true; }

 private:
  static constexpr std::size_t kStatementsPerReview = 8192;

  void review();

  RunContext& run_;
  Database& database_;
  std::size_t sinceReview_ = 0;
  bool isSettled_ = false;
};

}  // namespace scriptella::sqlite
