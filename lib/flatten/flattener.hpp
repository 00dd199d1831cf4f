// Turns records into fields. It remembers the paths that it has met, so a record costs time by its own size, however
// many columns there are, and no name is spelled twice. One thread uses it at a time.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "flatten/columns.hpp"
#include "scriptella/value.hpp"
#include "value/arena.hpp"

namespace scriptella {

// In both passes, a `prefix` that is not empty goes in front of the record's names.
class Flattener {
 public:
  // `rules` must outlive it.
  explicit Flattener(const FlattenRules& rules);

  // Starts on another batch of records.
  void startBatch();

  // The first pass: appends the names that no earlier record of this batch had. Throws Error if two scalars of the
  // record have one name, or if the batch has more names than `maxFields`.
  void survey(const Value& record, std::string_view prefix, std::vector<std::string>& names);

  // The second pass: a value for each of `columns`, which must be the same in every call. The values borrow from
  // `record` and `arena`, and there is room for one more behind them. Throws Error for a field that is no column.
  Value* flatten(const Value& record, std::string_view prefix, const FlatColumns& columns, Arena& arena);

 private:
  static constexpr std::uint32_t kUnknown = UINT32_MAX;

  struct Field {
    std::uint64_t lastRecord = 0;
    std::uint32_t slot = kUnknown;
  };
  using NamedField = std::pair<const std::string, Field>;

  // A path from the record's root.
  struct Node {
    Node* parent = nullptr;
    std::string key;
    NamedField* field = nullptr;  // Set once a scalar has been met here.
    // Guesses from the last object here: its first member, and the member after this one.
    Node* firstMember = nullptr;
    Node* nextMember = nullptr;
    std::vector<Node*> elements;
  };

  struct Step {
    const Node* parent;
    std::string_view key;
    bool operator==(const Step&) const = default;
  };
  struct StepHash {
    std::size_t operator()(const Step& step) const noexcept;
  };

  template <typename Visit>
  void walkRecord(const Value& record, std::string_view prefix, const Visit& visit);
  template <typename Visit>
  void walk(Node& node, const Value& container, const Visit& visit);
  Node& child(Node& parent, std::string_view key);
  Node& member(Node& parent, std::string_view key, Node*& guess);
  void addElement(Node& list);
  NamedField& fieldAt(Node& node) { return node.field != nullptr ? *node.field : addField(node); }
  NamedField& addField(Node& node);
  [[nodiscard]] Value cellOf(const Value& scalar, Arena& arena) const;

  const FlattenRules& rules_;
  std::deque<Node> nodes_;  // The first is the root.
  std::unordered_map<Step, Node*, StepHash> children_;
  std::array<Node*, 1024> recent_{};  // Some of `children_`, by a cheaper hash.
  std::unordered_map<std::string, Field> fields_;
  std::uint64_t record_ = 0;
  std::uint64_t recordsBeforeBatch_ = 0;
};

}  // namespace scriptella
