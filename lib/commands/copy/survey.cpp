// Any thread renders a record's shape: its names and the class of each value. Most records have a shape that is known
// already, so the job's thread has little left to do.
#include "commands/copy/survey.hpp"

#include <algorithm>
#include <cstring>

#include "driver/connection.hpp"
#include "value/ascii.hpp"

namespace scriptella::copy {
namespace {

constexpr std::size_t kMostColumns = 100'000;
constexpr std::size_t kMostKnownBytes = std::size_t{1} << 20;
constexpr char kObject = 'o', kOtherRecord = 'v';

template <typename T>
char* put(char* at, const T& value) {
  std::memcpy(at, &value, sizeof(T));
  return at + sizeof(T);
}

template <typename T>
T take(std::string_view& shape) {
  T value;
  std::memcpy(&value, shape.data(), sizeof(T));
  shape.remove_prefix(sizeof(T));
  return value;
}

// The columns outlive the effect; the id tells them from later ones at the same address.
struct ColumnsMark {
  const Columns* columns;
  std::uint64_t id;
};

// kOtherRecord and a class; or kObject, and for each member a class, the key's length and the key.
class DocumentShape final : public Statement {
 public:
  void render(const Scope& scope, Payload& payload) const override {
    const Value& record = *scope.find(row_).value;
    Buffer& out = payload.bytes;
    out.append(record.isMap() ? kObject : kOtherRecord);
    if (!record.isMap()) return out.append(static_cast<char>(classOf(record)));
    for (std::size_t member = 0; member < record.size(); ++member) {
      const std::string_view key = record.keyAt(member).chars();
      char* at = out.room(key.size() + sizeof(ValueClass) + sizeof(std::uint32_t));
      at = put(put(at, classOf(record.valueAt(member))), static_cast<std::uint32_t>(key.size()));
      out.extendTo(std::copy(key.begin(), key.end(), at));
    }
  }
  [[nodiscard]] std::string_view source() const override { return "learn the columns"; }

 private:
  const Name row_{"row"};
};

// A ColumnsMark, and a class for each slot.
class RowShape final : public Statement {
 public:
  void render(const Scope& scope, Payload& payload) const override {
    char* at =
        put(payload.bytes.room(sizeof(ColumnsMark) + scope.width), ColumnsMark{scope.columns, scope.columns->id()});
    for (const Value& value : std::span(scope.values, scope.width)) at = put(at, classOf(value));
    payload.bytes.extendTo(at);
  }
  [[nodiscard]] std::string_view source() const override { return "learn the columns"; }
};

}  // namespace

class Survey::Target final : public CompiledConnection {
 public:
  Target(const ConnectionConfig& config, Survey& survey) : CompiledConnection(config), survey_(survey) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    auto script = std::make_unique<PreparedScript>();
    if (survey_.naming_ == Naming::Documents) {
      script->statements.push_back(std::make_unique<DocumentShape>());
    } else {
      script->statements.push_back(std::make_unique<RowShape>());
    }
    return script;
  }
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    throw Error("a survey has no rows");
  }

  Applied apply(Effects effects, bool /*recoverable*/) override {
    for (const Effect* const effect : effects) survey_.add(effect->bytes());
    if (survey_.isComplete()) return {.error = Error("the survey is complete").markFatal()};
    if (survey_.profile_.columns.size() > kMostColumns) {
      return {.error = Error("the records have more than 100,000 different names").markFatal()};
    }
    return {effects.size()};
  }
  [[nodiscard]] Batching batching() const override { return {Batching::Mode::Append}; }
  void prepareCommit() override {
    if (survey_.judge_) return survey_.judge_(survey_.profile());
    survey_.ended_ = true;
    throw Error("the survey is complete");
  }

 private:
  Survey& survey_;
};

Driver Survey::driver() {
  return {.name = "survey",
          .open = [this](const ConnectionConfig& config) { return std::make_unique<Target>(config, *this); },
          .supportsDryRun = true};
}

void Survey::add(std::string_view shape) {
  if (knownShapes_.contains(shape)) return;
  if (knownBytes_ < kMostKnownBytes) {
    knownShapes_.emplace(shape);
    knownBytes_ += shape.size();
  }
  profile_.hasRows = true;
  ++shapesAdded_;
  naming_ == Naming::Documents ? addDocument(shape) : addRow(shape);
}

void Survey::addDocument(std::string_view shape) {
  if (take<char>(shape) == kOtherRecord) {
    profile_.hasOtherRecords = true;
    note("value", take<ValueClass>(shape));
    return;
  }
  profile_.hasObjects = true;
  while (!shape.empty()) {
    const auto valueClass = take<ValueClass>(shape);
    const auto length = take<std::uint32_t>(shape);
    note(shape.substr(0, length), valueClass);
    shape.remove_prefix(length);
  }
}

// `ID` in one file of a pattern is the `id` of an earlier one, unless the header has both.
std::vector<std::string> Survey::spelledAsFirstSeen(std::vector<std::string> header) {
  std::unordered_map<std::string, int> counts;
  for (const std::string& name : header) ++counts[lowerAscii(name)];
  for (std::string& name : header) {
    const std::string lower = lowerAscii(name);
    const std::string& first = firstSpellings_.emplace(lower, name).first->second;
    if (counts[lower] == 1 && !positions_.contains(name)) name = first;
  }
  return header;
}

void Survey::addRow(std::string_view shape) {
  const Columns& columns = *take<ColumnsMark>(shape).columns;
  std::vector<std::string> names = naming_ == Naming::Headers ? spelledAsFirstSeen(columns.names()) : columns.names();
  if (naming_ == Naming::Positions) {
    names.clear();
    while (names.size() < shape.size()) names.push_back(std::to_string(names.size() + 1));
  }
  std::unordered_set<std::string_view> seen;
  for (std::size_t position = 0; position < names.size(); ++position) {
    const std::string& name = names[position];
    std::vector<std::string>& repeated = profile_.repeatedNames;
    if (!seen.insert(name).second && repeated.empty()) repeated.push_back(name);
    const bool isNew = !positions_.contains(name);
    SourceColumn& column =
        note(name, position < shape.size() ? static_cast<ValueClass>(shape[position]) : ValueClass::Null);
    column.positionVaries = column.positionVaries || (!isNew && column.position != position);
    column.position = position;
  }
}

SourceColumn& Survey::note(std::string_view name, ValueClass valueClass) {
  auto found = positions_.find(name);
  if (found == positions_.end()) {
    found = positions_.emplace(name, profile_.columns.size()).first;
    profile_.columns.push_back({std::string(name)});
    presences_.push_back(0);
  }
  if (valueClass != ValueClass::Null) ++presences_[found->second];
  SourceColumn& column = profile_.columns[found->second];
  column.classes.add(valueClass);
  return column;
}

SourceProfile Survey::profile() const {
  SourceProfile profile = profile_;
  for (std::size_t i = 0; i < presences_.size(); ++i) profile.columns[i].isAlwaysThere = presences_[i] == shapesAdded_;
  return profile;
}

const SourceColumn* SourceProfile::find(const std::string& name) const {
  const auto found = std::ranges::find(columns, name, &SourceColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

}  // namespace scriptella::copy
