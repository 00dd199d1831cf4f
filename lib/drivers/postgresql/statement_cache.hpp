// The session's prepared statements.
//
// The server fixes a parameter's type when it prepares, while each row brings values of its own kinds. So a statement
// is first prepared with no types, to learn what each place wants, and then once for each mix of types that its values
// need. A value that a column can read from text needs none, which keeps an INSERT at one.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "driver/script.hpp"
#include "drivers/postgresql/merge_plan.hpp"

namespace scriptella::postgresql {

// Asking the catalog about a table takes as long as about this many executions in a pipeline.
constexpr std::size_t kWorthPlanning = 64;

// The columns of a result.
struct Layout {
  std::shared_ptr<const Columns> columns;
  std::vector<Type> types;
};

struct Prepared {
  std::string name;
  std::vector<Oid> declared;
  std::vector<Type> parameters;  // As the server has resolved them.
  std::shared_ptr<const Layout> layout;
  bool takesAnyNull = false;  // Its types are those that the server picks by itself, so a null changes nothing.
};

// One SQL text of one statement of the job. Two statements share none, since another session may have changed a table
// between them.
struct Shape {
  struct Slot {
    Oid wanted = oid::kUntyped;  // What the server takes an untyped value here for, if that is known.
    bool isAssigned = false;     // It is the whole value of a column.
  };

  std::string sql;
  bool isSelect = false;
  std::vector<Slot> slots;
  std::deque<Prepared> variants;
  MergePlan plan;
  std::uint64_t plannedAt = 0;
  std::size_t unplannedUses = 0;
};

// References that it gives last until `makeRoom` or `forget`. The session must be idle.
// A statement that the server refuses throws its Error, and leaves the transaction usable.
class StatementCache {
 public:
  StatementCache(Session& session, std::size_t capacity) : session_(session), catalog_(session), capacity_(capacity) {}

  // `sql` is the effect's, or one statement of it.
  Shape& shapeOf(const Effect& effect, std::string_view sql);
  // For a statement into which each row pastes something else, so that preparing each text is a waste: the shape of an
  // earlier text whose parameters have the same types. Null if the effect is to have its own.
  Shape* twinOf(const Effect& effect, std::string_view sql);
  const Prepared& preparedFor(Shape& shape, std::span<const Value> values);
  // The plan allows nothing until the statement has run, with the `upcoming` executions, often enough to pay for
  // asking the catalog.
  MergePlan& planOf(Shape& shape, std::size_t upcoming);
  // The columns that a query without parameters has now. Nothing is kept, and a refusal fails the transaction.
  std::shared_ptr<const Layout> currentLayoutOf(const std::string& sql);
  std::shared_ptr<const Layout> layoutOf(const Result& description);

  [[nodiscard]] bool isFull() const noexcept { return preparedCount_ > capacity_ || textBytes_ > kMostTextBytes; }
  void makeRoom() {
    if (isFull()) forget();
  }
  // A function has run, which may have added a trigger or the like.
  void doubtPlans() noexcept { ++epoch_; }
  // Tables may have changed.
  void forget();
  // The server has dropped all prepared statements.
  void noteDeallocated();

 private:
  static constexpr std::size_t kMostTextBytes = std::size_t{4} << 20;

  using Key = std::pair<const Statement*, std::string_view>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const noexcept {
      return std::hash<const Statement*>()(key.first) ^ std::hash<std::string_view>()(key.second);
    }
  };

  const Prepared& probe(Shape& shape, std::span<const Value> values);
  const Prepared& prepare(Shape& shape, const std::vector<Oid>& declared);
  Result describeWithText(const Shape& shape, const std::string& name, const std::vector<Oid>& declared);
  Result describeDeciding(const std::string& sql, const std::string& name, std::vector<Oid> types);
  Result describe(const std::string& sql, const std::string& name, std::span<const Oid> types);

  Session& session_;
  Catalog catalog_;
  const std::size_t capacity_;
  std::unordered_map<Key, std::unique_ptr<Shape>, KeyHash> shapes_;
  std::map<std::pair<const Statement*, std::string>, std::vector<Shape*>> twins_;
  std::vector<std::string> deallocations_;  // They travel with the next statement to prepare.
  std::vector<Oid> declared_;
  std::size_t preparedCount_ = 0;
  std::size_t textBytes_ = 0;
  std::uint64_t lastNumber_ = 0;
  std::uint64_t epoch_ = 1;
};

}  // namespace scriptella::postgresql
