// Records in bulk: the fast way for a host to make them for a job, and to take them from it.
// The rules of driver.hpp hold for threads, lifetimes and errors.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "scriptella/driver.hpp"
#include "scriptella/export.hpp"
#include "scriptella/value.hpp"

namespace scriptella {

// A stack on which to build many values without an allocation for each. They are valid until `clear`.
// A method that throws Error leaves the stack as it was.
class SCRIPTELLA_EXPORT ValueStack {
 public:
  static constexpr std::size_t kMostNesting = 1000;

  ValueStack();
  ValueStack(const ValueStack&) = delete;
  ValueStack& operator=(const ValueStack&) = delete;
  ~ValueStack();

  // These copy what they are given. Text must be UTF-8, and a number must be in JSON's syntax.
  void push(const Value& value);
  void pushText(std::string_view utf8);
  void pushBytes(std::string_view bytes);
  void pushNumber(std::string_view digits);
  // A decimal, even if it has no fraction.
  void pushDecimal(std::string_view digits);

  // Replaces the last `size` values with a list of them.
  void makeList(std::size_t size);
  // Replaces the last `size` pairs of key and value with a map. No text key may occur twice.
  void makeMap(std::size_t size);

  // Oldest first.
  [[nodiscard]] std::span<const Value> values() const noexcept;
  // Drops all but the oldest `size`.
  void truncate(std::size_t size) noexcept;
  void clear();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The records that a sink is to take, in order.
class SCRIPTELLA_EXPORT RecordReader {
 public:
  // The next record, valid until the next call; or null. Asking for it says that the last one was taken.
  // It reports progress, and throws Cancelled if the job was cancelled.
  virtual const Value* next() = 0;

 protected:
  ~RecordReader() = default;
};

// A connection that takes one record for each execution of a script: the innermost query's row, as Call::row gives it
// (nothing outside a query), or the parameter's value if the whole script is one `?name` or `?{expression}`.
// The job prepares these records ahead, on all cores, and hands over many at a time.
class SCRIPTELLA_EXPORT RecordSink : public Connection {
 public:
  // Reads `records` to their end. An exception fails the script of the record that was read last.
  virtual void write(RecordReader& records) = 0;
};

// Drivers for Registry::replaceConnection. Each query on a source calls `produce`, whatever its text.
SCRIPTELLA_EXPORT Driver sourceDriver(std::function<void(RowSink& rows)> produce);
// A dry run of the job does not call `consume`.
SCRIPTELLA_EXPORT Driver sinkDriver(std::function<void(const Value& record)> consume);

// A date in a form that has `seconds()`, which one of Form::IsoText has not.
SCRIPTELLA_EXPORT Value withSeconds(const Value& date) noexcept;

}  // namespace scriptella
