#include "drivers/sqlite/cursor.hpp"

#include "value/datetime.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella::sqlite {
namespace {

// So many rows are handed on one by one, which costs a short result the least.
constexpr std::size_t kRowsBeforeBlocks = 32;

Value asDate(const Value& stored) {
  if (stored.kind() == Kind::Integer) {
    const std::int64_t millis = stored.asInteger();
    const std::int64_t borrow = millis % 1000 < 0 ? 1 : 0;
    const auto nanos = static_cast<std::uint32_t>(millis % 1000 + borrow * 1000) * 1'000'000;
    return Value::timestamp(millis / 1000 - borrow, nanos, Form::EpochMillis);
  }
  const std::optional<Value> date = stored.isText() ? parseIsoDate(stored.chars()) : std::nullopt;
  return date ? Value::view(date->kind(), stored.chars(), Form::IsoText) : stored;
}

// Turns a row as SQLite stores it into a job's values.
void interpret(Value* values, const ResultShape& shape, Arena& arena) {
  const std::vector<std::string>& names = shape.columns->names();
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!values[column].isText() || isValidUtf8(values[column].chars())) continue;
    const std::string message = "the column " + inQuotes(names[column]) +
                                " holds text that is not valid UTF-8; CAST it AS BLOB to read its bytes";
    values[column] = Value::view(Kind::Fault, arena.copy(message));
  }
  for (const std::uint32_t column : shape.dateColumns) values[column] = asDate(values[column]);
}

class RowBlock final : public Block {
 public:
  explicit RowBlock(std::shared_ptr<const ResultShape> shape) : shape_(std::move(shape)) { columns = shape_->columns; }

  void decode() override {
    for (const Row& row : rows) interpret(const_cast<Value*>(row.values), *shape_, arena);
  }

 private:
  const std::shared_ptr<const ResultShape> shape_;
};

}  // namespace

class Cursor::Blocks final : public BlockSource {
 public:
  explicit Blocks(Cursor& cursor) : cursor_(cursor) {}

  [[nodiscard]] Reading reading() const override { return Reading::JobThread; }
  [[nodiscard]] std::unique_ptr<Block> makeBlock() override { return std::make_unique<RowBlock>(cursor_.shape_); }

  bool fill(Block& block, Waiter& /*waiter*/) override {
    try {
      for (std::size_t bytes = 0; bytes < kBlockBytes && cursor_.advance();) {
        auto* const values = block.arena.allocate<Value>(cursor_.width_);
        bytes += cursor_.read(values, block.arena);
        block.rows.push_back({values, static_cast<std::uint32_t>(cursor_.width_)});
      }
    } catch (const Error&) {
      cursor_.hasFailed_ = false;
      cursor_.laterError_ = std::current_exception();
    }
    return !block.rows.empty();
  }

 private:
  Cursor& cursor_;
};

void Cursors::detachAll() {
  for (Cursor* cursor : open_) cursor->detach();
}

Cursor::Cursor(Cursors& cursors, Database& database, Plan& plan)
    : cursors_(cursors), database_(&database), statement_(plan.statement()), changesRows_(changesRows(plan.verb())) {
  if (cursors.spaces_.size() == cursors.open_.size()) cursors.spaces_.push_back(std::make_unique<Cursors::RowSpace>());
  advance();
  shape_ = plan.shape();
  width_ = shape_->columns->names().size();
  cursors.open_.push_back(this);
}

Cursor::~Cursor() {
  if (!hasEnded_) sqlite3_reset(statement_);
  cursors_.open_.pop_back();
}

bool Cursor::advance() {
  if (hasUnreadRow_) return true;
  if (hasEnded_) return false;
  hasEnded_ = hasFailed_ = true;  // As they stay if the step throws.
  hasUnreadRow_ = database_->step(statement_);
  hasEnded_ = !hasUnreadRow_;
  hasFailed_ = false;
  if (hasEnded_ && changesRows_ && database_ != spool_.get()) {
    changedRows_ = static_cast<std::uint64_t>(sqlite3_changes64(database_->handle()));
  }
  return hasUnreadRow_;
}

std::size_t Cursor::read(Value* values, Arena& arena) {
  std::size_t bytes = width_ * sizeof(Value);
  for (std::size_t column = 0; column < width_; ++column) {
    sqlite3_value* const stored = sqlite3_column_value(statement_, static_cast<int>(column));
    const int type = sqlite3_value_type(stored);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
      const void* const data = type == SQLITE_TEXT ? sqlite3_value_text(stored) : sqlite3_value_blob(stored);
      const auto size = static_cast<std::size_t>(sqlite3_value_bytes(stored));
      if (data == nullptr && size != 0) throw std::bad_alloc();
      const std::string_view chars = arena.copy({static_cast<const char*>(data), size});
      new (values + column) Value(Value::view(type == SQLITE_TEXT ? Kind::Text : Kind::Bytes, chars));
      bytes += size;
    } else if (type == SQLITE_INTEGER) {
      new (values + column) Value(Value::integer(sqlite3_value_int64(stored)));
    } else {
      new (values + column) Value(type == SQLITE_FLOAT ? Value::real(sqlite3_value_double(stored)) : Value());
    }
  }
  hasUnreadRow_ = false;
  return bytes;
}

void Cursor::deliver(RowConsumer& rows, std::string_view store) {
  Cursors::RowSpace& space = *cursors_.spaces_[cursors_.open_.size() - 1];
  space.values.resize(width_);
  for (std::size_t count = 0; advance(); ++count) {
    if (count == kRowsBeforeBlocks && !rows.mayUse(store)) {
      Blocks blocks(*this);
      rows.blocks(blocks);
      break;
    }
    space.arena.reset();
    read(space.values.data(), space.arena);
    interpret(space.values.data(), *shape_, space.arena);
    // Until a statement with RETURNING has ended, its connection can neither commit nor set a savepoint.
    if (count == 0 && changesRows_ && advance() && rows.mayUse(store)) detach();
    rows.row(*shape_->columns, space.values);
  }
  hasFailed_ = laterError_ != nullptr;
  if (hasFailed_) std::rethrow_exception(laterError_);
}

void Cursor::detach() {
  if (spool_ || hasEnded_) return;
  try {
    if (advance()) spool();
  } catch (const Error&) {
    if (!hasFailed_) throw;
    hasFailed_ = false;
    laterError_ = std::current_exception();
  }
  if (!spool_) return;
  database_ = spool_.get();
  spooledRows_ = database_->prepare("SELECT * FROM spool ORDER BY rowid");
  statement_ = spooledRows_.get();
  hasEnded_ = false;
}

void Cursor::spool() {
  std::string columns = "c0";
  std::string parameters = "?";
  for (std::size_t column = 1; column < width_; ++column) {
    columns += ",c" + std::to_string(column);
    parameters += ",?";
  }
  try {
    spool_ = std::make_unique<Database>("", cursors_.waiter_);
    spool_->control("BEGIN");
    spool_->control("CREATE TABLE spool (" + columns + ")");
    const StatementHandle insert = spool_->prepare("INSERT INTO spool VALUES (" + parameters + ")");
    Arena arena;
    for (; advance(); arena.reset()) {
      auto* const values = arena.allocate<Value>(width_);
      read(values, arena);
      for (std::size_t column = 0; column < width_; ++column) {
        bind(insert.get(), static_cast<int>(column) + 1, values[column], SQLITE_STATIC);
      }
      spool_->step(insert.get());
    }
  } catch (Error& error) {
    // Rows that could not be set aside are lost to the query.
    if (!hasFailed_) error.markFatal();
    throw;
  }
}

}  // namespace scriptella::sqlite
