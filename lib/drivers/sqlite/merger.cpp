#include "drivers/sqlite/merger.hpp"

#include <new>
#include <utility>

namespace scriptella::sqlite {
namespace {

struct VirtualTable : sqlite3_vtab {
  Merger::Feed* feed;
};
struct VirtualCursor : sqlite3_vtab_cursor {
  Merger::Feed* feed;
};

Merger::Feed& feedOf(sqlite3_vtab_cursor* cursor) noexcept { return *static_cast<VirtualCursor*>(cursor)->feed; }

int connect(sqlite3* database, void* data, int /*argc*/, const char* const* /*argv*/, sqlite3_vtab** table,
            char** /*error*/) noexcept {
  const auto& source = *static_cast<Merger::Source*>(data);
  if (const int status = sqlite3_declare_vtab(database, source.definition.c_str()); status != SQLITE_OK) return status;
  *table = new (std::nothrow) VirtualTable{{}, source.feed};
  return *table == nullptr ? SQLITE_NOMEM : SQLITE_OK;
}

int openScan(sqlite3_vtab* table, sqlite3_vtab_cursor** cursor) noexcept {
  *cursor = new (std::nothrow) VirtualCursor{{}, static_cast<VirtualTable*>(table)->feed};
  return *cursor == nullptr ? SQLITE_NOMEM : SQLITE_OK;
}

// Another core wrote the rows, so they are fetched before they are needed: first the values, later their text.
int next(sqlite3_vtab_cursor* cursor) noexcept {
  constexpr std::size_t kValuesAhead = 6;
  constexpr std::size_t kTextAhead = 2;
  constexpr std::size_t kValuesPerCacheLine = 4;
  Merger::Feed& feed = feedOf(cursor);
  if (++feed.current + kValuesAhead >= feed.rows.size()) return SQLITE_OK;
  const Value* const far = feed.rows[feed.current + kValuesAhead];
  const Value* const near = feed.rows[feed.current + kTextAhead];
  for (std::size_t index = 0; index < feed.columns.size(); ++index) {
    if (index % kValuesPerCacheLine == 0) __builtin_prefetch(far + index);
    if (near[index].isText()) __builtin_prefetch(near[index].chars().data());
  }
  return SQLITE_OK;
}

void give(sqlite3_context* result, const Value& value, sqlite3_destructor_type lifetime) noexcept {
  switch (value.kind()) {
    case Kind::Text:
      return sqlite3_result_text64(result, dataOf(value), value.chars().size(), lifetime, SQLITE_UTF8);
    case Kind::Integer:
      return sqlite3_result_int64(result, value.asInteger());
    case Kind::Double:
      return sqlite3_result_double(result, value.asDouble());
    case Kind::Bytes:
      return sqlite3_result_blob64(result, dataOf(value), value.chars().size(), lifetime);
    default:
      return;
  }
}

[[gnu::noinline]] int giveStoredForm(Merger::Feed& feed, sqlite3_context* result, std::size_t index) noexcept {
  try {
    const Parameters row{feed.rows[feed.current], static_cast<std::uint32_t>(feed.columns.size())};
    give(result, storedForm(row, index, feed.columns[index]), SQLITE_TRANSIENT);
    return SQLITE_OK;
  } catch (...) {
    feed.error = std::current_exception();
    return SQLITE_ERROR;
  }
}

int column(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int number) noexcept {
  Merger::Feed& feed = feedOf(cursor);
  const auto index = static_cast<std::size_t>(number);
  const Value& value = feed.rows[feed.current][index];
  const Column* const target = feed.columns[index];
  if (value.isText() && target->affinity == Affinity::Numeric && feed.convertsIntegers) {
    // SQLite would make the same integer, but reads the text as a float first.
    if (const std::optional<std::int64_t> integer = plainInteger(value.chars())) {
      sqlite3_result_int64(result, *integer);
      return SQLITE_OK;
    }
  }
  if (!isStoredAsIs(value, target)) return giveStoredForm(feed, result, index);
  give(result, value, SQLITE_STATIC);
  return SQLITE_OK;
}

// Without xCreate, the table exists by the module's name and is no part of any schema.
constexpr sqlite3_module kModule{
    .xConnect = connect,
    .xBestIndex = [](sqlite3_vtab*, sqlite3_index_info*) { return SQLITE_OK; },
    .xDisconnect =
        [](sqlite3_vtab* table) {
          delete static_cast<VirtualTable*>(table);
          return SQLITE_OK;
        },
    .xOpen = openScan,
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          delete static_cast<VirtualCursor*>(cursor);
          return SQLITE_OK;
        },
    .xFilter = [](sqlite3_vtab_cursor*, int, const char*, int, sqlite3_value**) { return SQLITE_OK; },
    .xNext = next,
    .xEof = [](sqlite3_vtab_cursor* cursor) { return feedOf(cursor).current < feedOf(cursor).rows.size() ? 0 : 1; },
    .xColumn = column,
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* rowid) {
          *rowid = static_cast<sqlite3_int64>(feedOf(cursor).current);
          return SQLITE_OK;
        },
};

// Counts the rows that are inserted or updated while it lives. SQLite's own count is lost when a statement fails.
class ChangeCounter {
 public:
  explicit ChangeCounter(sqlite3* database) : database_(database) { sqlite3_update_hook(database, onChange, &count_); }
  ChangeCounter(const ChangeCounter&) = delete;
  ChangeCounter& operator=(const ChangeCounter&) = delete;
  ~ChangeCounter() { sqlite3_update_hook(database_, nullptr, nullptr); }

  [[nodiscard]] std::size_t count() const noexcept { return count_; }

 private:
  static void onChange(void* count, int operation, const char* /*schema*/, const char* /*table*/,
                       sqlite3_int64 /*rowid*/) noexcept {
    if (operation != SQLITE_DELETE) ++*static_cast<std::size_t*>(count);
  }

  sqlite3* const database_;
  std::size_t count_ = 0;
};

}  // namespace

std::string Merger::tableOfWidth(std::size_t width) {
  std::string name = "scriptella_rows_of_" + std::to_string(width);
  if (sourcesByWidth_.contains(width)) return name;
  std::string definition = "CREATE TABLE x(c0";
  for (std::size_t index = 1; index < width; ++index) definition += ",c" + std::to_string(index);
  Source& source = sourcesByWidth_[width] = {&feed_, definition + ")"};
  if (sqlite3_create_module(database_.handle(), name.c_str(), &kModule, &source) != SQLITE_OK) database_.fail();
  return name;
}

Merger::Outcome Merger::insert(Plan& plan, std::span<const Value* const> rows) {
  Target& target = plan.target();
  if (!target.merged) {
    target.merged =
        database_.prepare(target.mergedSql + " FROM " + tableOfWidth(target.columns.size()) + target.mergedTail);
  }
  feed_ = {.rows = rows, .columns = target.columns, .convertsIntegers = target.mergedTail.empty()};
  std::optional<ChangeCounter> counter;
  if (target.resolvesConflicts) counter.emplace(database_.handle());
  const auto outcome = [&](std::size_t inserted, std::optional<Error> error) {
    return Outcome{inserted, counter ? counter->count() : inserted, std::move(error)};
  };
  try {
    // With `PRAGMA count_changes`, there is a row.
    while (database_.step(target.merged.get())) {
    }
    feed_ = {};
    return outcome(rows.size(), std::nullopt);
  } catch (const Error& error) {
    const Feed feed = std::exchange(feed_, {});
    const std::size_t inserted = std::min(feed.current, rows.size() - 1);
    try {
      if (feed.error) std::rethrow_exception(feed.error);
    } catch (const Error& cause) {
      return outcome(inserted, cause);
    }
    return outcome(inserted, error);
  }
}

}  // namespace scriptella::sqlite
