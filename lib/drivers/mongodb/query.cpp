#include "drivers/mongodb/query.hpp"

#include "drivers/mongodb/bson_reader.hpp"
#include "drivers/mongodb/cursor.hpp"

namespace scriptella::mongodb {
namespace {

// So few documents are not worth a block.
constexpr std::size_t kFewDocuments = 4;

class DocumentBlock final : public Block {
 public:
  void decode() override {
    BsonReader reader(arena);
    try {
      for (std::string_view rest = documents.view(); !rest.empty();) {
        const Value document = reader.document(takeDocument(rest));
        rows.push_back({new (arena.allocate<Value>(1)) Value(document), 1});
      }
    } catch (const Error& error) {
      fault_ = error.what();
      faults.push_back(static_cast<std::uint32_t>(rows.size()));
    }
  }

  void reportFault(std::size_t /*index*/) override {
    throw Error("cannot read record " + std::to_string(rowsBefore + rows.size() + 1) + ": " + fault_);
  }
  [[nodiscard]] std::size_t inputCapacity() const override { return documents.capacity(); }

  Buffer documents;
  std::uint64_t rowsBefore = 0;

 private:
  std::string fault_;
};

// The results of one operation.
class Results final : public BlockSource {
 public:
  Results(Server& server, std::string_view request, std::shared_ptr<const Columns> columns)
      : cursor_(server, request), columns_(std::move(columns)) {}

  void deliver(RowConsumer& rows, Waiter& waiter) {
    // If the nested elements may change what the cursor sees, each batch is fetched only once the one before has run.
    // What it sees then does not depend on timing, or on whether writes are batched.
    readsAhead_ = !rows.mayUse(kStore);
    do {
      advance(waiter);
      if (batch_.isLast && batch_.count <= kFewDocuments) {
        deliverSingly(rows, waiter);
      } else {
        rows.blocks(*this);
      }
    } while (!batch_.isLast);
    if (batch_.error) throw Error(*batch_.error);
  }

  [[nodiscard]] Reading reading() const override { return Reading::JobThread; }
  [[nodiscard]] std::unique_ptr<Block> makeBlock() override { return std::make_unique<DocumentBlock>(); }

  bool fill(Block& block, Waiter& waiter) override {
    if (nextChunk_ == batch_.chunks.size() && readsAhead_ && !batch_.isLast && !batch_.isPaused) advance(waiter);
    if (nextChunk_ == batch_.chunks.size()) return false;
    static_cast<DocumentBlock&>(block).documents = std::move(batch_.chunks[nextChunk_++]);
    block.columns = columns_;
    return true;
  }

  void arrive(Block& block) override {
    static_cast<DocumentBlock&>(block).rowsBefore = std::exchange(rowCount_, rowCount_ + block.rows.size());
  }

 private:
  void advance(Waiter& waiter) {
    waiter.checkpoint();
    batch_.chunks.clear();
    nextChunk_ = 0;
    batch_ = cursor_.next(waiter);
    if (readsAhead_ && !batch_.isLast) cursor_.prefetch();
  }

  void deliverSingly(RowConsumer& rows, Waiter& waiter) {
    for (DocumentBlock block; fill(block, waiter); block.rows.clear()) {
      block.decode();
      arrive(block);
      for (const Row& row : block.rows) rows.row(*columns_, {row.values, row.width});
      if (!block.faults.empty()) block.reportFault(0);
    }
  }

  Cursor cursor_;
  const std::shared_ptr<const Columns> columns_;
  bool readsAhead_ = false;
  Batch batch_;
  std::size_t nextChunk_ = 0;
  std::uint64_t rowCount_ = 0;
};

class Query final : public PreparedQuery {
 public:
  Query(std::vector<std::unique_ptr<Operation>> operations, Server& server, Waiter& waiter)
      : operations_(std::move(operations)), server_(server), waiter_(waiter) {}

  void run(const Scope& scope, RowConsumer& rows, Tally& tally) override {
    for (const auto& operation : operations_) {
      payload_.bytes.clear();
      operation->render(scope, payload_);
      Results(server_, payload_.bytes.view(), columns_).deliver(rows, waiter_);
      ++tally.statements;
    }
  }

 private:
  const std::vector<std::unique_ptr<Operation>> operations_;
  Server& server_;
  Waiter& waiter_;
  const std::shared_ptr<const Columns> columns_ =
      std::make_shared<Columns>(std::vector<std::string>{"row"}, Columns::Keys::First);
  Payload payload_;
};

}  // namespace

std::unique_ptr<PreparedQuery> makeQuery(std::vector<std::unique_ptr<Operation>> operations, Server& server,
                                         Waiter& waiter, bool dryRun) {
  for (const auto& operation : operations) {
    const std::string name(operation->name());
    if (operation->reach() == Operation::Reach::OnlyWrites) throw Error(name + " gives no rows: put it in a script");
    if (dryRun && operation->reach() != Operation::Reach::Reads) {
      throw Error("this " + name +
                  " may write; with --dry-run a query runs only find, and aggregate without $out or $merge");
    }
  }
  return std::make_unique<Query>(std::move(operations), server, waiter);
}

}  // namespace scriptella::mongodb
