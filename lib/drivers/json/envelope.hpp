// Walks the part of a document that lies around its records, checking it, in constant memory however large it is.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/json/path.hpp"
#include "drivers/json/window.hpp"

namespace scriptella {

// Every method consumes from the window, and throws JsonFault with a place in it.
class Envelope {
 public:
  Envelope(InputWindow& window, const Encoding& encoding) : window_(window), encoding_(encoding) {}

  // Call it before the others, whenever the thread may have changed.
  void waitThrough(Waiter& waiter) noexcept { waiter_ = &waiter; }

  // Skips white space and returns the next byte, which is NUL at the end of the input.
  char peek();

  // From the root, goes just inside the array at `path`.
  void enterArray(const JsonPath& path);
  // From a root object, goes just inside the first array among its members and returns the key, if there is one.
  std::optional<std::string> enterFirstArray();
  // The arrays and objects that are open.
  [[nodiscard]] unsigned depth() const noexcept { return static_cast<unsigned>(levels_.size()); }

  // From behind the array that was entered, if any, goes to the end of the input.
  void finish();
  // After `enterFirstArray` and `finish`: the root's other keys, for a message. Empty if there are none.
  [[nodiscard]] std::string otherKeys() const;

 private:
  struct Level {
    char closer;
    bool hasItems = false;
    std::optional<std::string> takenKey{};  // The key by which the walk went deeper.
  };

  void open();
  // Goes to the next value of the innermost container, or closes that and returns false.
  // Leaves up to `keyBytes` of a member's key in `key_`.
  bool nextItem(std::size_t keyBytes);
  void skipValue();
  void skipScalar();
  void readString(std::size_t keptBytes);
  void readPlainText(std::size_t keptBytes);
  void takeStep(const JsonPath& path, const JsonPath::Step& step);
  void noteOtherKey();
  template <typename EndOf>
  void readToken(const EndOf& endOf);
  [[noreturn]] void expected(std::string_view what);
  [[noreturn]] void failPath(const JsonPath& path, const std::string& cause);

  InputWindow& window_;
  const Encoding& encoding_;
  Waiter* waiter_ = nullptr;
  std::vector<Level> levels_;
  Buffer key_;
  std::vector<std::string> otherKeys_;  // The first few.
  std::size_t otherKeyCount_ = 0;
};

}  // namespace scriptella
