// What the fuzz targets share. A target gives bytes to a parser, lets it refuse them with an Error, and checks what
// must hold for all that it accepts. It opens no socket, and writes only in a temporary folder.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "expr/expression.hpp"
#include "scriptella/errors.hpp"

namespace scriptella::fuzz {

void jsonRecords(std::string_view input);
void jsonTemplates(std::string_view input);
void jsonPaths(std::string_view input);
void expressions(std::string_view input);
void csv(std::string_view input);
void sqlText(std::string_view input);
void properties(std::string_view input);
void mongoDbOperations(std::string_view input);
void datePatterns(std::string_view input);
void numberPatterns(std::string_view input);

// These end the process, so that libFuzzer keeps the input.
void require(bool holds, std::string_view property, std::string_view detail = {});
void requireSame(std::string_view first, std::string_view second, std::string_view property);
void requireUtf8(std::string_view text);

// The first bytes of an input choose the settings. This removes one, and gives a number below `count`.
unsigned takeChoice(std::string_view& input, unsigned count);
// Removes the first line, and gives it without its end.
std::string_view takeLine(std::string_view& input);

// What `work` gives, or nothing if it throws an Error.
template <typename Work>
auto unlessRefused(const Work& work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Error& error) {
    requireUtf8(error.what());
    return std::nullopt;
  }
}

// Cancels work that may never end, such as a program's loop.
class Budget final : public Waiter {
 public:
  void checkpoint() override {
    if (--left_ < 0) throw Cancelled();
  }

 private:
  int left_ = 16;
};

// A row with values of every kind, named by single letters; `v` is `text`. Outside it is the property `p`.
class Variables {
 public:
  explicit Variables(std::string_view text = "a'\"b`]; */ $$ --\\\n\xC3\xA9");

  HostFunctions functions;
  Compiler compiler{functions};
  Scope scope;

 private:
  Budget budget_;
  Environment environment_;
  Value property_ = Value::text("main");
  Scope properties_;
  Value record_;
};

}  // namespace scriptella::fuzz
