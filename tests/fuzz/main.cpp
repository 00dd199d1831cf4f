// The entry point of libFuzzer. The environment variable FUZZ_TARGET names the target.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "fuzz/fuzz.hpp"
#include "value/json/json.hpp"
#include "value/utf8.hpp"

namespace scriptella::fuzz {
namespace {

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
  bool takesAnyBytes = false;  // Otherwise it parses a job's text, which has been checked to be UTF-8.
};

constexpr std::array kTargets{Target{"json-records", jsonRecords, true},
                              Target{"json-templates", jsonTemplates},
                              Target{"json-paths", jsonPaths},
                              Target{"expressions", expressions},
                              Target{"csv", csv, true},
                              Target{"sql", sqlText},
                              Target{"properties", properties},
                              Target{"mongodb", mongoDbOperations},
                              Target{"date-patterns", datePatterns},
                              Target{"number-patterns", numberPatterns}};

const Target& chosenTarget() {
  const char* const name = std::getenv("FUZZ_TARGET");
  const auto* const found = std::ranges::find(kTargets, std::string_view(name != nullptr ? name : ""), &Target::name);
  require(found != kTargets.end(), "FUZZ_TARGET names a target");
  return *found;
}

}  // namespace

void require(bool holds, std::string_view property, std::string_view detail) {
  if (holds) return;
  std::cerr << "BROKEN: " << property << "\n" << detail << "\n";
  std::abort();
}

void requireSame(std::string_view first, std::string_view second, std::string_view property) {
  if (first != second) require(false, property, std::string(first) + "\n  against\n" + std::string(second));
}

void requireUtf8(std::string_view text) { require(isValidUtf8(text), "text is valid UTF-8", text); }

unsigned takeChoice(std::string_view& input, unsigned count) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input.front());
  if (byte >= 0x80) return 0;  // It is part of a character.
  input.remove_prefix(1);
  return static_cast<unsigned char>(byte - '0') % count;
}

std::string_view takeLine(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

Variables::Variables(std::string_view text)
    : record_(parseJson(R"({"n": null, "b": true, "i": 7, "h": 9223372036854775807, "d": 19.90, "s": "abc",
                            "g": -123456789012345678901234567890, "l": [1, "x", [2]], "m": {"k": 1, "$ne": null}})")) {
  static const PropertyColumns kPropertyNames({"p"}, {false}, 0);
  static const Columns kRecordName({"row"}, Columns::Keys::First);
  record_.put(Value::text("v"), Value::text(text));
  record_.put(Value::text("f"), Value::real(0.1));
  record_.put(Value::text("t"), Value::timestamp(1'930'806'301, 250'000'000));
  record_.put(Value::text("y"), Value::bytes("\xFF\x01"));
  environment_.waiter = &budget_;
  properties_ = {&environment_, nullptr, &kPropertyNames, &property_, 1};
  scope = properties_.nested(kRecordName, &record_, 1, Value::integer(1));
}

}  // namespace scriptella::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const auto& target = scriptella::fuzz::chosenTarget();
  const std::string_view input(bytes, size);
  if (target.takesAnyBytes || scriptella::isValidUtf8(input)) target.run(input);
  return 0;
}
