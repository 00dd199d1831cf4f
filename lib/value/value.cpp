// Values that own characters.
#include "scriptella/value.hpp"

#include <atomic>
#include <limits>
#include <new>

#include "scriptella/errors.hpp"
#include "value/storage.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

// Precedes the characters of an owner. A JSON twin follows them.
struct CharsHeader {
  std::atomic<std::uint32_t> references;
  std::uint32_t twinSize;
};

CharsHeader* headerOf(const char* chars) { return reinterpret_cast<CharsHeader*>(const_cast<char*>(chars)) - 1; }

std::string_view copyChars(std::string_view chars, std::string_view twin) {
  if (chars.size() + twin.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("a value is larger than 4 GiB");
  }
  void* const memory = ::operator new(sizeof(CharsHeader) + chars.size() + twin.size());
  auto* const copy = reinterpret_cast<char*>(new (memory) CharsHeader{1, static_cast<std::uint32_t>(twin.size())} + 1);
  twin.copy(copy + chars.copy(copy, chars.size()), twin.size());
  return {copy, chars.size()};
}

bool holdsChars(const Value& value) {
  return (value.kind() >= Kind::BigInteger && value.kind() <= Kind::Bytes) || value.kind() == Kind::Fault ||
         value.form() == Form::IsoText;
}

}  // namespace

Value Value::copy(Kind kind, std::string_view chars, Form form) {
  Value value = view(kind, copyChars(chars, {}), form);
  value.head_ |= kOwnerBit;
  return value;
}

Value Value::checkedText(std::string_view utf8) {
  if (!isValidUtf8(utf8)) throw Error("the text is not valid UTF-8");
  return text(utf8);
}

Value Value::textWithJson(std::string_view utf8, std::string_view json) {
  Value value = view(Kind::Text, copyChars(utf8, json), Form::TextWithJson);
  value.head_ |= kOwnerBit;
  return value;
}

std::string_view Value::jsonTwin() const noexcept {
  return {chars().data() + chars().size(), headerOf(chars().data())->twinSize};
}

Value Value::owned() const {
  if (isOwner()) return *this;
  if (isContainer() && container().arena != nullptr) return detail::Storage::deepCopy(*this);
  if (isContainer() || form() == Form::TextWithJson || form() == Form::ErrorText) {
    retain();
    return {head_ | kOwnerBit, body_};
  }
  if (!holdsChars(*this)) return *this;
  return {head_ | kOwnerBit, reinterpret_cast<std::uintptr_t>(copyChars(chars(), {}).data())};
}

void Value::retain() const noexcept {
  if (isContainer()) {
    container().storage->references.fetch_add(1, std::memory_order_relaxed);
  } else {
    headerOf(chars().data())->references.fetch_add(1, std::memory_order_relaxed);
  }
}

void Value::release() noexcept {
  if (isContainer()) {
    detail::Storage* const storage = container().storage;
    if (storage->references.fetch_sub(1, std::memory_order_acq_rel) == 1) detail::Storage::destroy(storage);
    return;
  }
  // The only owner cannot race with anyone, and most text has just one: that spares the locked instruction.
  CharsHeader* const header = headerOf(chars().data());
  if (header->references.load(std::memory_order_acquire) == 1 ||
      header->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    ::operator delete(header);
  }
}

}  // namespace scriptella
