// The JSON reader and writer on single values.
#include "value/json/json.hpp"

#include <limits>

#include "scriptella/errors.hpp"
#include "support/catch.hpp"
#include "value/arena.hpp"
#include "value/json/position.hpp"

namespace scriptella {
namespace {

std::string written(const Value& value, unsigned depth = 0) {
  Buffer out;
  appendJson(out, value, TimeZone(), depth);
  return out.str();
}

std::string nested(std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

struct Example {
  std::string text, expected;
};

}  // namespace

TEST_CASE("JSON is written compactly, with numbers as they were read") {
  const std::string numbers = "[0,-0,-0.0,1.10,1e2,1E+2,9223372036854775807,-9223372036854775809,1e999999999]";
  const std::vector<Example> examples{
      {numbers, numbers},
      {" {\r\n\t\"b\" : [ ] , \"a\" : { } , \"\" : [true, false , null] }\n",
       R"({"b":[],"a":{},"":[true,false,null]})"},
      {R"([["\/"],["\u0041\u00e9\ud83d\ude00"],["\"\\\b\f\n\r\t"]])", R"([["/"],["Aé😀"],["\"\\\b\f\n\r\t"]])"},
      {R"({"\u001f":"\u0000\u000a"})", R"({"\u001F":"\u0000\n"})"},
      {std::string(1000, '7'), std::string(1000, '7')},
      {nested(1000), nested(1000)},
  };
  for (const auto& [text, expected] : examples) {
    Arena arena;
    CHECK(written(parseJson(text, arena)) == expected);
    CHECK(written(parseJson(text)) == expected);
  }
}

TEST_CASE("A container keeps its text only if the writer would spell it so") {
  Arena arena;
  const Value record = parseJson(R"({"a":[1,"x\n"], "b":[1, 2],"c":["\u0041"],"d":{"e":1.50}})", arena);
  CHECK(record.sourceJson().empty());
  CHECK(record.find("a")->sourceJson() == R"([1,"x\n"])");
  CHECK(record.find("b")->sourceJson().empty());
  CHECK(record.find("c")->sourceJson().empty());
  CHECK(record.find("d")->sourceJson() == R"({"e":1.50})");
}

TEST_CASE("Faulty JSON is refused with its place and cause") {
  std::string wide = "{";
  for (int key = 0; key < 40; ++key) wide += "\"k" + std::to_string(key) + "\":0,";
  const std::vector<Example> examples{
      {"", "column 1: expected a value but found the end of the input"},
      {"[1,]", "column 4: expected a value but found ']'"},
      {"{\"é\":1,\n\"ü\" 2}", "line 2, column 5: expected ':'"},
      {"[01]", "leading zero"},
      {"[1.]", "expected a digit"},
      {"[-]", "expected a digit"},
      {"[1e+]", "expected a digit"},
      {"[NaN]", "found 'NaN'"},
      {"[tru]", "found 'tru'"},
      {"{'a':1}", "single quote"},
      {"[1] // one", "comment"},
      {"\"a\tb\"", "must be escaped"},
      {R"("\x")", "after a backslash"},
      {R"("\u12G4")", "hex digit"},
      {R"("\ud83d\u0041")", "surrogate"},
      {R"("\ude00")", "surrogate"},
      {"\"\xC3\"", "UTF-8"},
      {R"({"a":1,"\u0061":2})", "duplicate key 'a'"},
      {R"({"":1,"":2})", "duplicate key ''"},
      {wide + "\"k7\":1}", "duplicate key 'k7'"},
      {"0." + std::string(999, '1'), "number"},
      {nested(1001), "depth"},
  };
  for (const auto& [text, expected] : examples) CHECK_THROWS_WITH(parseJson(text), containsText(expected));
}

TEST_CASE("An escape is found at every place of a string of any length") {
  for (std::size_t size = 1; size < 50; ++size) {
    for (std::size_t place = 0; place < size; ++place) {
      const std::string before(place, 'a');
      const std::string after(size - place - 1, 'b');
      const std::string text = std::string(before).append("\n").append(after);
      const std::string json = std::string("\"").append(before).append("\\n").append(after).append("\"");
      if (written(Value::text(text)) != json || parseJson(json).chars() != text) FAIL(json);
    }
    CHECK(written(Value::text(std::string(size, 'c'))) == '"' + std::string(size, 'c') + '"');
  }
}

TEST_CASE("Values that JSON lacks are written as strings, or refused by key") {
  CHECK(written(Value::bytes("\x01\xFF")) == R"("Af8=")");
  CHECK(written(Value::timestamp(1930806301, 250'000'000)) == R"("2031-03-09T07:05:01.250Z")");
  CHECK(written(Value::date(1)) == R"("1970-01-02")");
  CHECK(written(Value::view(Kind::Text, R"({"a": [1, 2]})", Form::JsonText)) == R"({"a":[1,2]})");

  const Value map = Value::map();
  map.put(Value::integer(1), Value::real(6));
  CHECK(written(map) == R"({"1":6.0})");
  map.put(Value::text("ratio"), Value::real(std::numeric_limits<double>::infinity()));
  CHECK_THROWS_WITH(written(map), containsText("'ratio'"));
  map.put(Value::text("1"), Value());
  CHECK_THROWS_WITH(written(map), containsText("same text"));
}

TEST_CASE("The depth of a written value includes what is open around it") {
  Arena arena;
  CHECK(written(parseJson(nested(999), arena), 1) == nested(999));
  CHECK_THROWS_WITH(written(parseJson(nested(1000), arena), 1), containsText("depth"));
}

TEST_CASE("Positions count line feeds and characters in long text") {
  std::string text(9000, '\n');
  for (int i = 0; i < 5000; ++i) text += "é";
  CHECK(TextPosition::after(text).then(TextPosition::after("ab")).text() == "line 9001, column 5003");
}

}  // namespace scriptella
