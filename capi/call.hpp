// Calling a host's C callbacks. A failure inside a call is kept, and thrown once the callback has returned.
#pragma once

#include <exception>
#include <forward_list>
#include <optional>
#include <span>
#include <string>

#include "errors.hpp"
#include "scriptella/driver.hpp"
#include "scriptella/records.hpp"

// The first members are the inputs. Each kind of callback has some of them.
struct scriptella_call {
  const scriptella_progress* progress = nullptr;
  const scriptella_config* config = nullptr;
  std::optional<std::string> text;
  std::int32_t logLevel = 0;
  std::span<const scriptella::Value> arguments;
  scriptella::RecordReader* records = nullptr;
  scriptella::Call* element = nullptr;
  scriptella::RowSink* rows = nullptr;
  scriptella::ValueStack* stack = nullptr;

  std::forward_list<scriptella::Value> lentValues;
  std::forward_list<std::string> lentTexts;
  bool busy = false;  // Another callback may be running inside a function of this call, and must not use it.
  scriptella_status status = SCRIPTELLA_OK;
  std::exception_ptr failure;
};

namespace scriptella::capi {

// A host's `data`, which it destroys once. Make it before anything can fail.
class HostData {
 public:
  HostData(void* data, scriptella_destroy destroy) noexcept : data_(data), destroy_(destroy) {}
  HostData(HostData&& other) noexcept : data_(other.data_), destroy_(std::exchange(other.destroy_, nullptr)) {}
  HostData& operator=(HostData&&) = delete;
  ~HostData() {
    if (destroy_ != nullptr) destroy_(data_);
  }

  [[nodiscard]] void* get() const noexcept { return data_; }

 private:
  void* const data_;
  scriptella_destroy destroy_;
};

// Throws the call's failure, or what the status that the callback returned stands for.
void finish(const scriptella_call& call, scriptella_status returned);

inline void invoke(scriptella_fn fn, void* data, scriptella_call&& call) { finish(call, fn(data, &call)); }

// Does `work` unless the call has failed, and keeps what it throws.
template <typename Work>
scriptella_status within(scriptella_call* call, Work work) noexcept {
  if (call == nullptr || call->busy) return SCRIPTELLA_MISUSE;
  if (call->status != SCRIPTELLA_OK) return call->status;
  call->busy = true;
  try {
    work();
  } catch (...) {
    call->failure = std::current_exception();
    call->status = currentStatus(nullptr);
  }
  call->busy = false;
  return call->status;
}

// An input of a call, which this kind of callback must have.
template <typename T>
T& offered(T* input, const char* where) {
  if (input == nullptr) misuse(std::string("a callback used a function that works only in ") + where);
  return *input;
}

inline const scriptella_value* lend(const Value* value) noexcept {
  return reinterpret_cast<const scriptella_value*>(value);
}

// A null pointer is a null value.
inline const Value& valueOf(const scriptella_value* value) noexcept {
  static const Value kNull;
  return value != nullptr ? *reinterpret_cast<const Value*>(value) : kNull;
}

}  // namespace scriptella::capi
