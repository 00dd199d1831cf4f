#include "scriptella/records.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "value/arena.hpp"
#include "value/datetime.hpp"
#include "value/errors.hpp"
#include "value/number.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

using Produce = std::function<void(RowSink&)>;
using Consume = std::function<void(const Value&)>;

class CallbackSource final : public Connection {
 public:
  explicit CallbackSource(std::shared_ptr<const Produce> produce) : produce_(std::move(produce)) {}

  void query(Call& call, RowSink& rows) override {
    (*produce_)(rows);
    call.count(1, 0);
  }

 private:
  const std::shared_ptr<const Produce> produce_;
};

class CallbackSink final : public RecordSink {
 public:
  CallbackSink(std::shared_ptr<const Consume> consume, bool dryRun) : consume_(std::move(consume)), dryRun_(dryRun) {}

  void write(RecordReader& records) override {
    while (const Value* const record = records.next()) {
      if (!dryRun_) (*consume_)(*record);
    }
  }

 private:
  const std::shared_ptr<const Consume> consume_;
  const bool dryRun_;
};

Value checkedNumber(std::string_view digits) {
  const std::optional<Value> number = parseJsonNumber(digits);
  if (!number) throw Error(inQuotes(digits) + " is not a number");
  return *number;
}

// Stops looking at `most` levels.
std::size_t nestingOf(const Value& value, std::size_t most) {
  if (!value.isContainer()) return 0;
  std::size_t inner = 0;
  for (std::size_t i = 0; most > 1 && inner < most - 1 && i < value.size(); ++i) {
    inner = std::max(inner, nestingOf(value.isMap() ? value.valueAt(i) : value.elements()[i], most - 1));
  }
  return inner + 1;
}

}  // namespace

struct ValueStack::State {
  struct Nested {
    std::size_t position, levels;
  };

  std::string_view keep(std::string_view chars) {
    if (chars.size() > std::numeric_limits<std::uint32_t>::max()) throw Error("a value is larger than 4 GiB");
    return arena.copy(chars);
  }

  [[nodiscard]] std::span<const Value> last(std::size_t count, std::size_t valuesEach) const {
    if (count > values.size() / valuesEach) throw Error("too few values were pushed for a list or map of that size");
    return std::span(values).last(count * valuesEach);
  }

  void replaceLast(std::size_t count, const Value& container, std::size_t levels) {
    const std::size_t position = values.size() - count;
    auto inner = containers.end();
    while (inner != containers.begin() && inner[-1].position >= position)
      levels = std::max(levels, (--inner)->levels + 1);
    if (levels > kMostNesting) {
      throw Error("lists and maps are nested more than " + std::to_string(kMostNesting) + " deep");
    }
    containers.erase(inner, containers.end());
    containers.push_back({position, levels});
    values.resize(position);
    values.push_back(container);
  }

  Arena arena;
  std::vector<Value> values;       // All borrowed.
  std::vector<Nested> containers;  // Those of `values`, in order.
};

ValueStack::ValueStack() : state_(std::make_unique<State>()) {}
ValueStack::~ValueStack() = default;

void ValueStack::push(const Value& value) {
  if (value.kind() <= Kind::Double) return state_->values.push_back(value);
  const std::size_t levels = nestingOf(value, kMostNesting + 1);
  const Value kept = state_->arena.keep(value.owned());
  levels > 0 ? state_->replaceLast(0, kept, levels) : state_->values.push_back(kept);
}

void ValueStack::pushText(std::string_view utf8) {
  if (!isValidUtf8(utf8)) throw Error("the text is not valid UTF-8");
  state_->values.push_back(Value::textView(state_->keep(utf8)));
}

void ValueStack::pushBytes(std::string_view bytes) { state_->values.push_back(Value::bytesView(state_->keep(bytes))); }

void ValueStack::pushNumber(std::string_view digits) { state_->values.push_back(checkedNumber(state_->keep(digits))); }

void ValueStack::pushDecimal(std::string_view digits) {
  digits = state_->keep(digits);
  const Value number = checkedNumber(digits);
  state_->values.push_back(number.kind() == Kind::Decimal ? number : Value::view(Kind::Decimal, digits));
}

void ValueStack::makeList(std::size_t size) { state_->replaceLast(size, state_->arena.list(state_->last(size, 1)), 1); }

void ValueStack::makeMap(std::size_t size) {
  const Value map = state_->arena.map(state_->last(size, 2));
  for (std::size_t member = 0; member < size; ++member) {
    if (map.keyAt(member).isContainer()) throw Error("a list or map cannot be a key");
  }
  if (const Value* const key = repeatedKey(map)) throw Error("the key " + inQuotes(key->chars()) + " occurs twice");
  state_->replaceLast(2 * size, map, 1);
}

std::span<const Value> ValueStack::values() const noexcept { return state_->values; }

void ValueStack::truncate(std::size_t size) noexcept {
  if (size < state_->values.size()) state_->values.resize(size);
  while (!state_->containers.empty() && state_->containers.back().position >= size) state_->containers.pop_back();
}

void ValueStack::clear() {
  truncate(0);
  state_->arena.reset();
}

Driver sourceDriver(std::function<void(RowSink&)> produce) {
  auto shared = std::make_shared<const Produce>(std::move(produce));
  return {.name = "source",
          .open = [shared](const ConnectionConfig&) { return std::make_unique<CallbackSource>(shared); },
          .countsStatements = true,
          .supportsDryRun = true};
}

Driver sinkDriver(std::function<void(const Value&)> consume) {
  auto shared = std::make_shared<const Consume>(std::move(consume));
  return {.name = "sink",
          .open = [shared](
                      const ConnectionConfig& config) { return std::make_unique<CallbackSink>(shared, config.dryRun); },
          .countsStatements = true,
          .supportsDryRun = true};
}

Value withSeconds(const Value& date) noexcept {
  return date.form() == Form::IsoText ? parseIsoDate(date.chars()).value_or(Value()) : date;
}

}  // namespace scriptella
