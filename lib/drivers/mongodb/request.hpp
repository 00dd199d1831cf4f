// An operation with its bindings filled in, as the bytes of an effect: the action, the collection, then documents.
#pragma once

#include <cstdint>
#include <string_view>

namespace scriptella::mongodb {

enum class Action : std::uint8_t {
  // The writes, and their documents.
  Insert,      // Any number.
  Save,        // One that has an `_id`.
  Replace,     // Filter, replacement, options.
  UpdateOne,   // Filter, operators or pipeline, options.
  UpdateMany,  // The same.
  RemoveOne,   // Filter.
  RemoveMany,  // The same.

  Find,       // Filter, options.
  Aggregate,  // Pipeline.
  Command,    // The command. The collection is empty.
};

struct Request {
  // Borrows `bytes`.
  explicit Request(std::string_view bytes)
      : action(static_cast<Action>(bytes[0])),
        collection(bytes.data() + 1),
        documents(bytes.substr(collection.size() + 2)) {}

  [[nodiscard]] bool isWrite() const noexcept { return action < Action::Find; }

  Action action;
  std::string_view collection;  // A zero byte follows it.
  std::string_view documents;
};

}  // namespace scriptella::mongodb
