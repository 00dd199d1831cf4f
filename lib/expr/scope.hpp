// The variables that an element sees: a chain of rows, innermost first, that ends in the job's properties.
// Any number of threads may look names up at once.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scriptella/value.hpp"
#include "value/datetime.hpp"
#include "value/waiter.hpp"

namespace scriptella {

// The names of a row's values. Names remember their slot in it, so make it once for many rows and never change it.
class Columns {
 public:
  static constexpr int kNoSlot = -1;

  // Whether the first value is a record whose keys are variables too.
  enum class Keys : std::uint8_t {
    None,
    Hidden,  // Part of a JSON record that is known only by its name.
    Last,    // JSON: they rank below all other rows and the properties.
    First,   // MongoDB: they rank as columns do.
  };

  explicit Columns(std::vector<std::string> names, Keys keys = Keys::None);
  Columns(const Columns&) = delete;
  Columns& operator=(const Columns&) = delete;
  virtual ~Columns() = default;

  // By default names match exactly, and the last of equal ones wins. A slot beyond a row's width is not in that row.
  [[nodiscard]] virtual int slotOf(std::string_view name) const;
  // Told of a name that turned out to be undefined under this row. Throws Error if that shows a misread input.
  virtual void onUndefined(std::string_view /*name*/) const {}

  // The name of each of the first slots.
  [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }
  [[nodiscard]] Keys keys() const noexcept { return keys_; }
  [[nodiscard]] std::uint64_t id() const noexcept { return id_; }

 private:
  const std::vector<std::string> names_;
  std::unordered_map<std::string_view, int> slots_;
  const Keys keys_;
  const std::uint64_t id_;
};

// A table's columns: names match in any ASCII case, and else by number from 1.
class TableColumns : public Columns {
 public:
  explicit TableColumns(std::vector<std::string> names);
  [[nodiscard]] int slotOf(std::string_view name) const override;

 private:
  std::unordered_map<std::string, int> slotsByLowerName_;
};

// The slot that a name such as `3` stands for, or kNoSlot.
int slotOfNumber(std::string_view name) noexcept;

// A variable's name, prepared for being looked up many times.
class Name {
 public:
  explicit Name(std::string text);
  Name(const Name& other) : Name(other.text_) {}
  Name& operator=(const Name&) = delete;

  [[nodiscard]] const std::string& text() const noexcept { return text_; }

 private:
  friend struct Scope;
  static constexpr int kSlotBits = 21;

  // `depth` picks the memory: a name meets different columns at each level of a chain.
  [[nodiscard]] int slotIn(const Columns& columns, unsigned depth) const {
    const std::uint64_t memory = slots_[depth % slots_.size()].load(std::memory_order_relaxed);
    if (memory >> kSlotBits != columns.id()) return resolve(columns, depth);
    return static_cast<int>(memory & ((1U << kSlotBits) - 1)) - 1;
  }
  [[nodiscard]] int resolve(const Columns& columns, unsigned depth) const;

  const std::string text_;
  const Key key_;
  const bool isRownum_;
  const bool isUserName_;
  mutable std::array<std::atomic<std::uint64_t>, 4> slots_{};
};

// Where rows came from.
class RowOrigin {
 public:
  // For an error, such as "orders.csv line 8". Called on the thread that executes the job.
  [[nodiscard]] virtual std::string positionOf(std::size_t /*row*/) const { return {}; }
  // `etl.source`: the file's name without folders, null for standard input; or no pointer if the rows have no file.
  [[nodiscard]] virtual const Value* sourceName() const { return nullptr; }

 protected:
  ~RowOrigin() = default;
};

struct Scope;

// What the whole of one job's run shares.
struct Environment {
  TimeZone zone;
  Value globals = Value::map();   // `etl.globals`. Only the thread that executes the job uses it.
  Waiter* waiter = nullptr;       // For loops of the jexl driver. Null while the job loads.
  const Scope* caller = nullptr;  // In a sub-job, the calling script's variables, which win over the properties.
};

// One link of the chain. It borrows everything.
struct Scope {
  struct Found {
    const Value* value = nullptr;  // Null if the name is undefined.
    bool rowData = false;          // It came from a row, so it must never be taken for SQL or a pattern.
  };

  // A scope inside this one. A row of a query has a number; a handler's or a program's variables have none.
  [[nodiscard]] Scope nested(const Columns& names, const Value* first, std::size_t count, Value number = {}) const {
    return {environment, this, &names, first, static_cast<std::uint32_t>(count), 0, nullptr, std::move(number)};
  }

  // Everything but `etl` and `env`. Throws Error for a column that could not be read.
  [[nodiscard]] Found find(const Name& name) const {
    if (parent != nullptr && !name.isRownum_) {
      const auto slot = static_cast<std::uint32_t>(name.slotIn(*columns, 0));
      if (slot < width && values[slot].kind() != Kind::Fault) return {values + slot, true};
    }
    return search(name, true);
  }
  // Call it once a name has proved undefined (see Columns::onUndefined).
  void noteUndefined(std::string_view name) const;
  // Whether this is under a query over JSON or MongoDB records, whose keys are optional.
  [[nodiscard]] bool hasOptionalKeys() const noexcept;
  // `etl.source`.
  [[nodiscard]] Value sourceName() const;
  [[nodiscard]] const TimeZone& zone() const noexcept { return environment->zone; }

  Environment* environment = nullptr;
  const Scope* parent = nullptr;  // Null for the properties.
  const Columns* columns = nullptr;
  const Value* values = nullptr;
  std::uint32_t width = 0;
  std::uint32_t indexInOrigin = 0;
  const RowOrigin* origin = nullptr;
  Value rownum;

 private:
  [[nodiscard]] Found search(const Name& name, bool withBuiltIns) const;
};

// The columns of the job's properties: those of every scope without a parent.
class PropertyColumns : public Columns {
 public:
  // The last `builtInCount` names are built-in. `fromRows` marks those that a sub-job made from its caller's rows.
  PropertyColumns(std::vector<std::string> names, std::vector<bool> fromRows, std::size_t builtInCount)
      : Columns(std::move(names)), fromRows_(std::move(fromRows)), builtInCount_(builtInCount) {}

  [[nodiscard]] bool isRowData(int slot) const { return fromRows_[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] bool isBuiltIn(int slot) const {
    return static_cast<std::size_t>(slot) + builtInCount_ >= names().size();
  }

 protected:
  std::vector<bool> fromRows_;

 private:
  std::size_t builtInCount_;
};

}  // namespace scriptella
