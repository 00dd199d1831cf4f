// Lists and maps: finding keys, changing, copying and freeing them.
#include <cstring>
#include <functional>
#include <memory>
#include <unordered_set>

#include "scriptella/errors.hpp"
#include "value/arena.hpp"
#include "value/json/key_tags.hpp"
#include "value/number.hpp"
#include "value/storage.hpp"

namespace scriptella {
namespace {

using detail::Container;
using detail::Storage;

std::uint32_t hashOf(const Value& key) {
  if (key.isText()) return Key(key.chars()).hash;
  // Equal numbers have the same nearest double, whatever their kinds.
  if (key.isNumber()) return static_cast<std::uint32_t>(std::hash<double>{}(nearestDouble(key)));
  if (key.kind() == Kind::Bytes || key.form() == Form::IsoText) return Key(key.chars()).hash;
  if (key.isDate()) {
    const double moment = static_cast<double>(key.seconds()) + key.nanos() / 1e9;
    return static_cast<std::uint32_t>(std::hash<double>{}(moment));
  }
  return static_cast<std::uint32_t>(key.kind());
}

bool sameKey(const Value& a, const Value& b) {
  if (a.isNumber() && b.isNumber()) return compareNumbers(a, b) == 0;
  if (a.kind() != b.kind()) return false;
  if (a.isNull()) return true;
  if (a.kind() == Kind::Boolean) return a.asBoolean() == b.asBoolean();
  if (a.isContainer()) return a.sharesContainerWith(b);
  if (a.isDate() && (a.form() != Form::IsoText || b.form() != Form::IsoText)) {
    return a.form() == b.form() && a.seconds() == b.seconds() && a.nanos() == b.nanos();
  }
  return a.chars() == b.chars();
}

template <typename Matches>
const Value* probe(const Container& map, std::uint32_t hash, Matches matches) {
  const std::size_t mask = detail::indexSizeFor(map.size) - 1;
  for (std::size_t slot = hash & mask; map.index[slot] != 0; slot = (slot + 1) & mask) {
    const Value* const key = map.items + 2 * std::size_t{map.index[slot] - 1};
    if (matches(*key)) return key + 1;
  }
  return nullptr;
}

[[gnu::noinline]] const Value* findHashed(const Container& map, const Key& key) noexcept {
  return probe(map, key.hash, [&](const Value& item) { return item.isText() && sameText(item.chars(), key.text); });
}

// Takes a member out of the hash table and numbers the later ones anew, which spares hashing them all again.
void dropFromIndex(const Container& map, std::span<std::uint32_t> index, std::size_t member) {
  const std::size_t mask = index.size() - 1;
  const auto homeOf = [&](std::uint32_t number) { return hashOf(map.items[2 * std::size_t{number - 1}]) & mask; };
  const auto dropped = static_cast<std::uint32_t>(member + 1);
  std::size_t gap = homeOf(dropped);
  while (index[gap] != dropped) gap = (gap + 1) & mask;
  for (std::size_t slot = (gap + 1) & mask; index[slot] != 0; slot = (slot + 1) & mask) {
    if (((slot - homeOf(index[slot])) & mask) < ((slot - gap) & mask)) continue;
    index[std::exchange(gap, slot)] = index[slot];
  }
  index[gap] = 0;
  // A fixed count lets the compiler use vector instructions.
  constexpr std::size_t kStride = 16;
  for (std::uint32_t* numbers = index.data(); numbers != index.data() + index.size(); numbers += kStride) {
    for (std::size_t i = 0; i < kStride; ++i) numbers[i] -= numbers[i] > dropped ? 1 : 0;
  }
}

// Its top byte is the key's tag.
std::uint32_t hashOfText(std::string_view text) noexcept {
  constexpr std::uint32_t kTagBits = 0xFF000000;
  return (sketchOfKey(text) & kTagBits) | (static_cast<std::uint32_t>(std::hash<std::string_view>{}(text)) & ~kTagBits);
}

std::span<const Value> itemsOf(const Value& container) {
  return {container.elements().data(), container.size() * (container.isMap() ? 2 : 1)};
}

}  // namespace

Key::Key(std::string_view keyText) : text(keyText), hash(hashOfText(keyText)) {}

void detail::indexMembers(const Container& map, std::uint32_t* index, std::size_t first) {
  const std::size_t mask = indexSizeFor(map.size) - 1;
  for (std::size_t member = first; member < map.size; ++member) {
    std::size_t slot = hashOf(map.items[2 * member]) & mask;
    while (index[slot] != 0) slot = (slot + 1) & mask;
    index[slot] = static_cast<std::uint32_t>(member + 1);
  }
}

Storage::~Storage() {
  if (!holdsShared) return;
  Storage& shared = *items.front().container().storage;
  const std::lock_guard lock(shared.twinMutex);
  shared.twin = nullptr;
}

Value Storage::create(Kind kind) {
  auto* const storage = new Storage;
  storage->body.storage = storage;
  Value value(kind, Form::Plain, 0, reinterpret_cast<std::uintptr_t>(&storage->body));
  value.head_ |= Value::kOwnerBit;
  return value;
}

Storage& Storage::of(const Value& container) {
  Container& body = container.container();
  if (body.storage == nullptr) {
    auto storage = std::make_unique<Storage>();
    const std::span<const Value> items = itemsOf(container);
    storage->items.assign(items.begin(), items.end());
    body.storage = body.arena->changed_.emplace_back(std::move(storage)).get();
  }
  return *body.storage;
}

void Storage::destroy(Storage* storage) noexcept {
  while (storage != nullptr) {
    const std::unique_ptr<Storage> doomed(storage);
    storage = doomed->nextToDestroy;
    for (Value& item : doomed->items) {
      if (!item.isContainer()) continue;
      Storage* const inner = item.container().storage;
      item.head_ = 0;
      if (inner->references.fetch_sub(1, std::memory_order_acq_rel) != 1) continue;
      inner->nextToDestroy = storage;
      storage = inner;
    }
  }
}

Value Storage::adopt(const Value& container, const Value& item) {
  Value kept = item.owned();
  if (!kept.isContainer()) return kept;
  Storage* const target = &of(container);
  Storage* const added = kept.container().storage;
  bool closesLoop = added == target;
  if (!closesLoop && target->wasNested.load(std::memory_order_relaxed)) {
    std::vector<const Storage*> pending{added};
    std::unordered_set<const Storage*> seen;
    while (!pending.empty() && !closesLoop) {
      const Storage* const next = pending.back();
      pending.pop_back();
      for (const Value& inner : next->items) {
        if (!inner.isContainer() || !seen.insert(inner.container().storage).second) continue;
        closesLoop = closesLoop || inner.container().storage == target;
        pending.push_back(inner.container().storage);
      }
    }
  }
  if (closesLoop) throw Error("a list or map cannot contain itself");
  added->wasNested.store(true, std::memory_order_relaxed);
  return kept;
}

// The recursion is as deep as the input that was read into the arena, and readers limit that.
Value Storage::deepCopy(const Value& container) {
  if (const Storage* const shared = container.container().storage; shared != nullptr && shared->wasShared) {
    return Value(container.head_, reinterpret_cast<std::uintptr_t>(&shared->body)).owned();
  }
  Value copy = create(container.kind()).withForm(container.form());
  Storage& storage = of(copy);
  storage.items.reserve(itemsOf(container).size());
  for (const Value& item : itemsOf(container)) storage.items.push_back(adopt(copy, item));
  storage.publish(copy, false);
  return copy;
}

void Storage::share(const Value& value) {
  if (!value.isContainer()) return;
  Container& body = value.container();
  if (body.arena == nullptr || (body.storage != nullptr && body.storage->wasShared)) return;
  for (const Value& item : itemsOf(value)) share(item);
  Storage& holder = *body.arena->changed_.emplace_back(std::make_unique<Storage>());
  const Value& owner = holder.items.emplace_back(deepCopy(value));
  Storage& shared = *owner.container().storage;
  holder.holdsShared = shared.wasShared = true;
  shared.twin = &body;
  body.storage = &shared;
  shared.show(owner);
}

void Storage::publish(const Value& container, bool onlyAppended) {
  const std::size_t members = container.isMap() ? items.size() / 2 : 0;
  const bool extend = onlyAppended && members > kLargestScannedMap && index.size() == indexSizeFor(members);
  if (!extend) {
    // The items may have moved, and making the table may fail.
    index.clear();
    show(container);
    if (members <= kLargestScannedMap) return;
    index.assign(indexSizeFor(members), 0);
  }
  indexMembers({.items = items.data(), .size = static_cast<std::uint32_t>(members)}, index.data(),
               extend ? members - 1 : 0);
  show(container);
}

void Storage::show(const Value& container) {
  const auto update = [&](Container& shown) {
    shown.items = items.data();
    shown.size = static_cast<std::uint32_t>(container.isMap() ? items.size() / 2 : items.size());
    shown.index = index.empty() ? nullptr : index.data();
  };
  if (!wasShared) return update(container.container());
  update(body);
  const std::lock_guard lock(twinMutex);
  if (twin != nullptr) update(*twin);
}

// A value may move as its bytes do, which is many times faster than assigning each.
void Storage::erase(std::size_t first, std::size_t count) noexcept {
  Value* const place = items.data() + first;
  const std::size_t following = items.size() - first - count;
  std::destroy_n(place, count);
  std::memmove(static_cast<void*>(place), static_cast<const void*>(place + count), following * sizeof(Value));
  std::uninitialized_value_construct_n(place + following, count);
  items.resize(items.size() - count);
}

Value Value::list() { return Storage::create(Kind::List); }
Value Value::map() { return Storage::create(Kind::Map); }

const Value* Value::findIndexed(const Key& key) const noexcept {
  if (size() > kLargestScannedMap) return findHashed(container(), key);
  return findTagged(container(), key.text, tagOfSketch(key.hash));
}

const Value* Value::findKey(const Value& key) const {
  if (container().index != nullptr && size() <= kLargestScannedMap) {
    return key.isText() ? findTagged(container(), key.chars(), tagOfSketch(sketchOfKey(key.chars()))) : nullptr;
  }
  if (container().index != nullptr) {
    if (key.isText()) return findHashed(container(), Key(key.chars()));
    return probe(container(), hashOf(key), [&](const Value& item) { return sameKey(item, key); });
  }
  for (std::size_t member = 0; member < size(); ++member) {
    const Value& known = keyAt(member);
    if (key.isText() ? known.isText() && sameText(known.chars(), key.chars()) : sameKey(known, key))
      return &valueAt(member);
  }
  return nullptr;
}

std::string_view Value::sourceJson() const noexcept {
  const Container& body = container();
  // A change anywhere in the arena may lie inside this container.
  if (body.jsonSize == 0 || body.jsonSize >= detail::kSpacedJson || !body.arena->changed_.empty()) return {};
  return {body.json, body.jsonSize};
}

std::string_view Storage::spacedJsonOf(const Value& container) noexcept {
  const Container& body = container.container();
  if (body.jsonSize < detail::kSpacedJson || !body.arena->changed_.empty()) return {};
  return {body.json, body.jsonSize - detail::kSpacedJson};
}

void Value::insert(std::size_t position, const Value& element) const {
  Value kept = Storage::adopt(*this, element);
  Storage& storage = Storage::of(*this);
  storage.items.insert(storage.items.begin() + static_cast<std::ptrdiff_t>(position), std::move(kept));
  storage.publish(*this, false);
}

Value Value::set(std::size_t position, const Value& element) const {
  Value kept = Storage::adopt(*this, element);
  Storage& storage = Storage::of(*this);
  std::swap(storage.items[position], kept);
  container().items = storage.items.data();
  return kept;
}

Value Value::removeAt(std::size_t position) const {
  Storage& storage = Storage::of(*this);
  Value earlier = std::move(storage.items[position]);
  storage.erase(position, 1);
  storage.publish(*this, false);
  return earlier;
}

Value Value::put(const Value& key, const Value& value) const {
  if (const Value* const present = findKey(key)) {
    return set(static_cast<std::size_t>(present - container().items), value);
  }
  Value keptKey = Storage::adopt(*this, key);
  Value keptValue = Storage::adopt(*this, value);
  Storage& storage = Storage::of(*this);
  // Room for both first, so that running out of memory cannot leave a key without its value.
  if (storage.items.capacity() - storage.items.size() < 2) storage.items.reserve(2 * storage.items.size() + 8);
  storage.items.push_back(std::move(keptKey));
  storage.items.push_back(std::move(keptValue));
  storage.publish(*this, true);
  return {};
}

Value Value::removeKey(const Value& key) const {
  const Value* const present = findKey(key);
  if (present == nullptr) return {};
  const auto position = static_cast<std::size_t>(present - container().items);
  Storage& storage = Storage::of(*this);
  const bool keepsTable = size() - 1 > kLargestScannedMap && storage.index.size() == detail::indexSizeFor(size() - 1);
  if (keepsTable) dropFromIndex(container(), storage.index, position / 2);
  Value earlier = std::move(storage.items[position]);
  storage.erase(position - 1, 2);
  keepsTable ? storage.show(*this) : storage.publish(*this, false);
  return earlier;
}

void Value::clear() const {
  Storage& storage = Storage::of(*this);
  storage.items.clear();
  storage.publish(*this, false);
}

}  // namespace scriptella
