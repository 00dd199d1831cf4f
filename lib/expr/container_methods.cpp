// The methods of lists and maps.
#include <array>

#include "expr/builtins.hpp"
#include "expr/members.hpp"
#include "expr/operators.hpp"
#include "value/errors.hpp"

namespace scriptella::expr {
namespace {

using Call = const Invocation&;
constexpr Builtin::Effect kChanges = Builtin::Effect::ChangesReceiver;
constexpr Builtin::Effect kCollects = Builtin::Effect::CollectsItems;

Value size(Call call) { return integerValue(call.self.size()); }
Value hasNoItems(Call call) { return Value::boolean(call.self.size() == 0); }
Value get(Call call) { return elementOf(call.self, call[0], call.zone); }

Value clear(Call call) {
  call.self.clear();
  return {};
}

std::int64_t firstIndexOf(Call call) {
  for (std::size_t i = 0; i < call.self.size(); ++i) {
    if (strictlyEqual(call.self.elements()[i], call[0], call.zone)) return static_cast<std::int64_t>(i);
  }
  return -1;
}

Value lastIndexInList(Call call) {
  for (std::size_t i = call.self.size(); i > 0; --i) {
    if (strictlyEqual(call.self.elements()[i - 1], call[0], call.zone)) return integerValue(i - 1);
  }
  return Value::integer(-1);
}

// The list of `item(i)` for `i` from `from` up to `to`.
template <typename Item>
Value listOf(std::size_t from, std::size_t to, Item item) {
  Value list = Value::list();
  for (std::size_t i = from; i < to; ++i) list.append(item(i));
  return list;
}

Value subList(Call call) {
  const std::size_t from = positionIn(call.self, call.integer(0), true);
  const std::size_t to = positionIn(call.self, call.integer(1), true);
  if (from > to) throw Error("the start, " + std::to_string(from) + ", is after the end, " + std::to_string(to));
  return listOf(from, to, [&](std::size_t i) { return call.self.elements()[i]; });
}

Value append(Call call) {
  call.self.append(call[0]);
  return Value::boolean(true);
}

Value insert(Call call) {
  call.self.insert(positionIn(call.self, call.integer(0), true), call[1]);
  return {};
}

// The two lists may be the same one.
Value addAll(Call call) {
  const std::size_t count = call[0].size();
  for (std::size_t i = 0; i < count; ++i) call.self.append(call[0].elements()[i]);
  return Value::boolean(true);
}

constexpr auto kListMethods = std::to_array<Builtin>({
    {"size", "", size},
    {"isEmpty", "", hasNoItems},
    {"get", "v", get},
    {"contains", "v", [](Call c) { return Value::boolean(firstIndexOf(c) >= 0); }},
    {"indexOf", "v", [](Call c) { return Value::integer(firstIndexOf(c)); }},
    {"lastIndexOf", "v", lastIndexInList},
    {"subList", "ii", subList, kCollects},
    {"add", "v", append, kChanges},
    {"add", "iv", insert, kChanges},
    {"addAll", "l", addAll, kChanges},
    {"set", "iv", [](Call c) { return c.self.set(positionIn(c.self, c.integer(0)), c[1]); }, kChanges},
    {"remove", "i", [](Call c) { return c.self.removeAt(positionIn(c.self, c.integer(0))); }, kChanges},
    {"clear", "", clear, kChanges},
});

Value getOrDefault(Call call) {
  const Value* const found = call.self.findKey(call[0]);
  return found != nullptr ? *found : call[1];
}

Value containsValue(Call call) {
  for (std::size_t i = 0; i < call.self.size(); ++i) {
    if (strictlyEqual(call.self.valueAt(i), call[0], call.zone)) return Value::boolean(true);
  }
  return Value::boolean(false);
}

Value putIfAbsent(Call call) {
  const Value* const found = call.self.findKey(call[0]);
  return found != nullptr && !found->isNull() ? *found : call.self.put(call[0], call[1]);
}

Value putAll(Call call) {
  for (std::size_t i = 0; i < call[0].size(); ++i) call.self.put(call[0].keyAt(i), call[0].valueAt(i));
  return {};
}

// An entry is a map of just `key` and `value`.
Value entrySet(Call call) {
  return listOf(0, call.self.size(), [&](std::size_t i) {
    Value entry = Value::map();
    entry.put(Value::textView("key"), call.self.keyAt(i));
    entry.put(Value::textView("value"), call.self.valueAt(i));
    return entry;
  });
}

Value partOfEntry(const Value& entry, std::string_view part) {
  if (entry.size() != 2 || entry.find("key") == nullptr || entry.find("value") == nullptr) {
    throw Error("this map is not an element of entrySet()");
  }
  return *entry.find(part);
}

constexpr auto kMapMethods = std::to_array<Builtin>({
    {"size", "", size},
    {"isEmpty", "", hasNoItems},
    {"get", "v", get},
    {"getOrDefault", "vv", getOrDefault},
    {"containsKey", "v", [](Call c) { return Value::boolean(c.self.findKey(c[0]) != nullptr); }},
    {"containsValue", "v", containsValue},
    {"put", "vv", [](Call c) { return c.self.put(c[0], c[1]); }, kChanges},
    {"putIfAbsent", "vv", putIfAbsent, kChanges},
    {"putAll", "m", putAll, kChanges},
    {"remove", "v", [](Call c) { return c.self.removeKey(c[0]); }, kChanges},
    {"clear", "", clear, kChanges},
    {"keySet", "", [](Call c) { return listOf(0, c.self.size(), [&](std::size_t i) { return c.self.keyAt(i); }); }},
    {"values", "", [](Call c) { return listOf(0, c.self.size(), [&](std::size_t i) { return c.self.valueAt(i); }); },
     kCollects},
    {"entrySet", "", entrySet, kCollects},
    {"getKey", "", [](Call c) { return partOfEntry(c.self, "key"); }},
    {"getValue", "", [](Call c) { return partOfEntry(c.self, "value"); }},
});

}  // namespace

std::span<const Builtin> listMethods() { return kListMethods; }
std::span<const Builtin> mapMethods() { return kMapMethods; }

}  // namespace scriptella::expr
