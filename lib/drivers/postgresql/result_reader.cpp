#include "drivers/postgresql/result_reader.hpp"

#include <system_error>

#include "drivers/postgresql/copy_text.hpp"
#include "drivers/postgresql/errors.hpp"
#include "drivers/postgresql/fields.hpp"
#include "io/descriptor.hpp"

namespace scriptella::postgresql {
namespace {

// Keeps a block of short rows from decoding into much more than a block of long ones.
constexpr std::size_t kMostFields = 32768;
// Up to this many rows are handed on one by one, which is cheaper than setting up blocks.
constexpr std::size_t kFewRows = 16;

// Whole rows in COPY's text format.
struct Chunk {
  Buffer text;
  std::size_t rowCount = 0;
  bool endsInPause = false;
};

// Takes a result off the session.
class Receiver {
 public:
  explicit Receiver(Session& session) : session_(session) {}

  [[nodiscard]] bool hasEnded() const noexcept { return state_ == State::Ended; }

  // Fills `chunk`, unless the result ends or the server pauses after some rows.
  void receive(Chunk& chunk, Waiter& waiter) {
    chunk.text.clear();
    chunk.rowCount = 0;
    chunk.endsInPause = false;
    while (!hasEnded() && chunk.text.size() < kBlockBytes && chunk.rowCount * (width_ + 1) <= kMostFields &&
           !chunk.endsInPause) {
      try {
        if (state_ == State::Copying ? takeCopyRow(chunk) : takeResult(chunk, waiter)) continue;
        if (receivedBytes_ >= kBlockBytes) session_.letInputGather();
        chunk.endsInPause = !session_.poll(waiter) && chunk.rowCount != 0;
      } catch (const Error& error) {
        outcome.error = error;
        state_ = State::Ended;
      }
    }
    receivedBytes_ += chunk.text.size();
  }

  QueryOutcome outcome;
  Result firstRow;  // In single-row mode. It describes the columns.

 private:
  enum class State : std::uint8_t { Results, Copying, Ended };

  // Both give false if nothing has arrived.
  bool takeCopyRow(Chunk& chunk) {
    char* bytes = nullptr;
    const int size = PQgetCopyData(session_.get(), &bytes, 1);
    const std::unique_ptr<char, decltype(&PQfreemem)> row(bytes, PQfreemem);
    if (size > 0) {
      chunk.text.append({row.get(), static_cast<std::size_t>(size)});
      ++chunk.rowCount;
    } else if (size < 0) {
      session_.require(size == -1 ? 1 : 0);
      state_ = State::Results;
    }
    return size != 0;
  }

  bool takeResult(Chunk& chunk, Waiter& waiter) {
    if (PQisBusy(session_.get()) != 0) return false;
    Result result = session_.next(waiter);
    if (!result) {
      state_ = State::Ended;
    } else if (const ExecStatusType status = PQresultStatus(result.get()); status == PGRES_SINGLE_TUPLE) {
      width_ = static_cast<std::size_t>(PQnfields(result.get()));
      appendRow(chunk, result);
      if (!firstRow) firstRow = std::move(result);
    } else if (status == PGRES_COPY_OUT) {
      width_ = static_cast<std::size_t>(PQnfields(result.get()));
      state_ = State::Copying;
    } else if (status == PGRES_FATAL_ERROR) {
      outcome.error = errorOf(result.get());
      if (outcome.error->isFatal()) state_ = State::Ended;
    } else {
      outcome.affectedRows = affectedRowsOf(result);
    }
    return true;
  }

  static void appendRow(Chunk& chunk, const Result& row) {
    for (int column = 0, width = PQnfields(row.get()); column < width; ++column) {
      if (column != 0) chunk.text.append('\t');
      const std::string_view field = textAt(row, 0, column);
      if (field.empty() && PQgetisnull(row.get(), 0, column) != 0) {
        chunk.text.append(kCopyNull);
      } else {
        appendCopyField(chunk.text, field);
      }
    }
    chunk.text.append('\n');
    ++chunk.rowCount;
  }

  Session& session_;
  std::size_t width_ = 0;
  State state_ = State::Results;
  std::uint64_t receivedBytes_ = 0;
};

// Chunks that wait in a temporary file. All are written before the first is read.
class Spool {
 public:
  void write(const Chunk& chunk) try {
    if (!file_) file_ = Descriptor::temporary();
    const Header header{chunk.text.size(), chunk.rowCount};
    file_.writeAll({reinterpret_cast<const char*>(&header), sizeof header});
    file_.writeAll(chunk.text.view());
    ++waiting_;
  } catch (const std::system_error& error) {
    throw writeError(kLabel, error.code().message());
  }

  bool read(Chunk& chunk) try {
    if (waiting_ == 0) return false;
    --waiting_;
    Header header{};
    readExactly(reinterpret_cast<char*>(&header), sizeof header);
    chunk.text.clear();
    char* const text = chunk.text.room(header.size);
    readExactly(text, header.size);
    chunk.text.extendTo(text + header.size);
    chunk.rowCount = header.rowCount;
    chunk.endsInPause = false;
    return true;
  } catch (const std::system_error& error) {
    throw readError(kLabel, error.code().message());
  }

 private:
  static constexpr const char* kLabel = "the temporary file (in TMPDIR) that holds a query's rows";

  struct Header {
    std::size_t size;
    std::size_t rowCount;
  };

  void readExactly(char* into, std::size_t size) {
    while (size != 0) {
      const std::size_t count = file_.readAt(into, size, offset_);
      if (count == 0) throw readError(kLabel, "it was cut short");
      into += count;
      size -= count;
      offset_ += count;
    }
  }

  Descriptor file_;
  std::uint64_t offset_ = 0;
  std::size_t waiting_ = 0;
};

// Calls `take` with each row's values, which borrow from `chunk` and `arena`.
void decodeRows(Chunk& chunk, const Layout& layout, const TimeZone& zone, Arena& arena, auto take) {
  const std::size_t width = layout.types.size();
  CopyFieldReader reader(chunk.text);
  for (std::size_t row = 0; row < chunk.rowCount; ++row) {
    auto* const values = arena.allocate<Value>(width);
    for (std::size_t column = 0; column < width; ++column) {
      std::string_view field;
      new (values + column) Value(reader.next(field) ? decodeField(field, layout.types[column], zone, arena) : Value());
    }
    take(std::span<const Value>(values, width));
  }
}

class ResultBlock final : public Block {
 public:
  ResultBlock(const Layout& layout, const TimeZone& zone) : layout_(layout), zone_(zone) { columns = layout.columns; }

  void decode() override {
    rows.reserve(chunk.rowCount);
    decodeRows(chunk, layout_, zone_, arena, [&](std::span<const Value> values) {
      rows.push_back({values.data(), static_cast<std::uint32_t>(values.size())});
    });
  }
  [[nodiscard]] std::size_t inputCapacity() const override { return chunk.text.capacity(); }

  Chunk chunk;

 private:
  const Layout& layout_;
  const TimeZone& zone_;
};

// Gives the first chunk, then those in the spool, then what is still on the session.
class ResultSource final : public BlockSource {
 public:
  ResultSource(Chunk first, Spool& spool, Receiver& receiver, const Layout& layout, const TimeZone& zone)
      : first_(std::move(first)), spool_(spool), receiver_(receiver), layout_(layout), zone_(zone) {}

  [[nodiscard]] Reading reading() const override { return Reading::JobThread; }
  [[nodiscard]] std::unique_ptr<Block> makeBlock() override { return std::make_unique<ResultBlock>(layout_, zone_); }

  bool fill(Block& block, Waiter& waiter) override {
    Chunk& chunk = static_cast<ResultBlock&>(block).chunk;
    if (first_.rowCount != 0) {
      chunk = std::exchange(first_, {});
    } else if (!spool_.read(chunk)) {
      receiver_.receive(chunk, waiter);
    }
    block.inputPaused = chunk.endsInPause;
    return chunk.rowCount != 0;
  }

 private:
  Chunk first_;
  Spool& spool_;
  Receiver& receiver_;
  const Layout& layout_;
  const TimeZone& zone_;
};

}  // namespace

QueryOutcome readResult(Session& session, StatementCache& cache, std::shared_ptr<const Layout> layout,
                        const TimeZone& zone, RowConsumer& rows, bool releasesSession) {
  Receiver receiver(session);
  Chunk first;
  receiver.receive(first, session.waiter());
  receiver.outcome.wasSmall = receiver.hasEnded() && first.text.size() < kBlockBytes / 16;
  const bool isWhole = receiver.hasEnded();
  Spool spool;
  if (releasesSession || !layout) {
    first.endsInPause = false;
    for (Chunk chunk; !receiver.hasEnded();) {
      receiver.receive(chunk, session.waiter());
      if (chunk.rowCount != 0) spool.write(chunk);
    }
    if (receiver.outcome.error) return receiver.outcome;
  }
  if (first.rowCount == 0) return receiver.outcome;
  if (!layout) layout = cache.layoutOf(receiver.firstRow);
  receiver.firstRow.reset();
  if (isWhole && first.rowCount <= kFewRows) {
    Arena arena;
    decodeRows(first, *layout, zone, arena, [&](std::span<const Value> values) { rows.row(*layout->columns, values); });
  } else {
    ResultSource source(std::move(first), spool, receiver, *layout, zone);
    rows.blocks(source);
  }
  return receiver.outcome;
}

}  // namespace scriptella::postgresql
