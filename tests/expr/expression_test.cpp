#include "expr/expression.hpp"

#include "expr/program.hpp"
#include "expr/template.hpp"
#include "support/catch.hpp"
#include "support/small_stack.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/text.hpp"

namespace scriptella {
namespace {

using expr::Program;

// A JSON record inside the properties `db=main` and `db.name=shop`.
class Variables {
 public:
  explicit Variables(std::string_view json = R"({"n": null, "s": "abc", "five": "5", "l": [1, 2], "m": {"k": 1}})")
      : record_(parseJson(json)) {}

  std::string text(const std::string& expression) {
    const Expression compiled = compiler.expression(expression);
    const Value value = compiled.evaluate(row).value;
    return value.isNull() ? "null" : textOf(value, environment_.zone);
  }

  // The variable `out` of each row.
  std::string rowsOf(const std::string& program) {
    std::string rows;
    Program(program, Program::Role::Query, functions_)
        .run(row, [&](const Columns& names, std::span<const Value> values) {
          rows += textOf(values[static_cast<std::size_t>(names.slotOf("out"))], environment_.zone) + ";";
        });
    return rows;
  }

 private:
  HostFunctions functions_{{"host:first", [](std::span<const Value> arguments) {
                              if (arguments.empty()) throw std::runtime_error("nothing given");
                              return arguments.front().borrowed();
                            }}};
  Environment environment_;
  PropertyColumns propertyNames_{{"db", "db.name"}, {false, false}, 0};
  Value propertyValues_[2] = {Value::text("main"), Value::text("shop")};
  Columns recordName_{{"row"}, Columns::Keys::Last};
  Value record_;

 public:
  Compiler compiler{functions_};
  Scope properties{&environment_, nullptr, &propertyNames_, propertyValues_, 2};
  Scope row = properties.nested(recordName_, &record_, 1, Value::integer(1));
};

using Table = std::initializer_list<std::pair<const char*, const char*>>;

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("Expressions give their values", "[expr]") {
  for (const auto& [expression, expected] : Table{
           {"five + (five + s) + 1", "55abc1"},
           {"{'m': '-'}.m + five + 1", "-51"},
           {"'1' + five - 1 + 1", "15"},
           {"n + ['1.50'][0]", "1.5"},
           {"['1.10'][0] + ['0.1234567890123456'][0]", "1.2234567890123456"},
           {"-9223372036854775808 / -1", "9223372036854775808"},
           {"five & 4", "4"},
           {"true ? s:text:ifNull(n)", "abc"},
           {"false ? row.s:size(l)", "2"},
           {"row.size", "null"},
           {"[[1, 2]].0.1", "2"},
           {"l['length'] + l.length", "4"},
           {"l[99999999999999999999]", "null"},
           {"{1: 'a'}[1.0]", "a"},
           {"{'a': 1, 'b': [2]} == {'b': [2.0], 'a': 1}", "true"},
           {"[1] == ['1']", "false"},
           {"m.x = m.k + 1", "2"},
           {"'a😀'.replace('', '-')", "-a-😀-"},
           {"'a😀'.replaceAll('x*', '-')", "-a-😀-"},
           {"'ab'.replaceAll('(?<first>a)(x)?', '${first}$2$10')", "aa0b"},
           {"',a,,'.split(',', 3)", R"(["","a",","])"},
           {"',,'.split(',')", "[]"},
           {"'\\u2003a\\u00a0'.strip().length()", "2"},
           {"'\\uD83D\\uDE00'.codePointAt(0)", "128512"},
           {"s.startsWith('', 4) || s.equalsIgnoreCase(n)", "false"},
           {"s.lastIndexOf('', 9) + s.indexOf('a', -3)", "3"},
           {"(7).divide(2)", "3.5"},
           {"(1.5).add('0.10')", "1.60"},
           {"(1250).setScale(-2, 'HALF_EVEN')", "1200"},
           {"m.entrySet()", R"([{"key":"k","value":1}])"},
           {"host:first(s.toUpperCase())", "ABC"},
           {"false && s.nosuch() && no:such() && s =~ '('", "false"},
       }) {
    CAPTURE(expression);
    CHECK(Variables().text(expression) == expected);
  }
}

TEST_CASE("An error names its cause and quotes the expression", "[expr]") {
  for (const auto& [expression, cause] : Table{
           {"s.lenght()", "did you mean 'length'?"},
           {"text:ifnull(s)", "did you mean 'text:ifNull'?"},
           {"first(s)", "did you mean 'host:first'?"},
           {"five.setScale(2)", "text:toDecimal"},
           {"n.lenght()", "lenght"},
           {"gone.away.trim()", "'gone.away' is undefined"},
           {"s.substring()", "does not take 0 arguments"},
           {"s.repeat(9999999999)", "1 GiB"},
           {"s.replaceAll('a', '$2')", "no group 2"},
           {"l[2] = 0", "out of range"},
           {"l[0.5]", "not a position"},
           {"l.add(l)", "cannot contain itself"},
           {"db.name = 1", "only in the jexl driver"},
           {"s = 'x'", "use =="},
           {"1 == 1 == 1", "do not chain"},
           {"'a", "never closes"},
           {"größe", "etl.getParameter"},
           {"'\\uD83D'", "surrogate"},
           {"n * s", "'abc' is not a number"},
           {"text:toDouble('1e999')", "overflow"},
           {"env.SCRIPTELLA_NEVER_SET", "not set"},
           {"host:first()", "host:first: nothing given"},
           {"s.getClass()", "needs a JVM"},
       }) {
    CHECK_THROWS_WITH(Variables().text(expression), containsText(cause) && containsText(expression));
  }
}

TEST_CASE("A literal list or map is new at each evaluation", "[expr]") {
  CHECK(Variables().rowsOf("for (i : [1, 2]) { out = [0]; out.add(i); [0].add(i); query.next() }") == "[0,1];[0,2];");
}

TEST_CASE("A value outlives the place that it was read from", "[expr]") {
  CHECK(Variables().rowsOf("out = s; row.clear(); query.next()") == "abc;");
  CHECK(Variables().rowsOf("x = s + '!'; out = x.substring(1); x = null; query.next()") == "bc!;");
  CHECK(Variables().rowsOf("etl.globals.x = s + '!'; out = etl.globals.x + etl.globals.clear(); query.next()") ==
        "abc!;");
}

TEST_CASE("A faulty program says what is wrong", "[expr]") {
  for (const auto& [program, cause] : Table{
           {"a = 1;\nb = 2 3;\n", "line 2"},
           {"while (true) { break; }", "no 'break'"},
           {"var a = 1;", "no 'var'"},
           {"a += 1", "syntax error"},
           {"}", "syntax error"},
           {"for (x : s) {}", "not the string 'abc'"},
           {"for (x : l) l.remove(0);", "changed its size"},
           {"a = 1; b = a / 0; c = 2", "expression b = a / 0)"},
           {"a = []; b = []; i = 0; while (i < 2000) { a = [a]; b = [b]; i = i + 1 } a == b", "depth"},
       }) {
    CHECK_THROWS_WITH(Variables().rowsOf(program), containsText(cause));
  }
}

TEST_CASE("Only rows, errors and globals are row data", "[expr]") {
  Variables variables;
  const auto isRowData = [&](const char* text) {
    return variables.compiler.expression(text).evaluate(variables.row).rowData;
  };
  CHECK_FALSE(isRowData("db + db.name"));
  CHECK(isRowData("s == 'x' ? 'a' : 'b'"));
  CHECK(isRowData("etl.globals.x"));
  CHECK(isRowData("etl.getParameter('s')"));
}

TEST_CASE("Under records an undefined name never reaches the data", "[expr]") {
  Variables variables;
  Compiler& compiler = variables.compiler;
  CHECK(compiler.expression("gone").substitute(variables.properties).unresolved);
  CHECK(compiler.variable("5.00").substitute(variables.row).unresolved);
  CHECK_THROWS_WITH(compiler.variable("gone").substitute(variables.row), containsText("${'$'}gone"));
  CHECK(compiler.alwaysUndefined().empty());

  CHECK_FALSE(compiler.expression("gone").substitute(variables.row).unresolved);
  CHECK(compiler.expression("s").bind(variables.properties).isNull());
  CHECK(compiler.expression("s").bind(variables.row).isText());
  CHECK(compiler.expression("other ?: 1").bind(variables.row).isNumber());
  CHECK(compiler.alwaysUndefined() == std::vector<std::string>{"gone"});
  CHECK(Template("$m.k $s.length $m. $n ${'}'}", compiler).expand(variables.row) == "1 $s.length $m. $n }");
}

TEST_CASE("A survey finds what expressions may do", "[expr]") {
  const HostFunctions functions{{"host:f", [](std::span<const Value>) { return Value(); }}};
  const Traits plain = surveyText("${a.trim()} ?{b + 1} ${not an expression} {etl.globals}", functions);
  CHECK_FALSE((plain.mutates || plain.usesGlobals || plain.callsHost || plain.readsClock));
  const Traits all = surveyText("${l.add(1)} ?{file etl.globals.name} ?{host:f()} ${date:today()}", functions);
  CHECK((all.mutates && all.usesGlobals && all.callsHost && all.readsClock));
  CHECK_THROWS_WITH(surveyText("${etl.getConnection('a')}", functions), containsText("JVM"));
  CHECK_THROWS_WITH(surveyProgram("if (false) new('java.io.File', 'a');", functions), containsText("java.io.File"));
}

TEST_CASE("No expression overflows a small stack", "[expr][stack]") {
  const auto nested = [](const char* open, const char* close, int count) {
    return "out = " + repeated(open, count) + "1" + repeated(close, count) + "; query.next()";
  };
  std::vector<std::string> programs;
  for (const int count : {30, 60, 125, 190, 390, 20'000}) {
    programs.push_back(nested("(", ")", count));
    programs.push_back(nested("[", "]", count));
    programs.push_back(nested("{1:", "}", count));
    programs.push_back(nested("-", "", count));
    programs.push_back(nested("", ".abs()", count));
    programs.push_back(nested("(", ").abs().abs().abs()", count));
    programs.push_back(nested("text:ifNull(", ")", count));
    programs.push_back(nested("s.concat(", ")", count));
    programs.push_back(nested("a = ", "", count));
    programs.push_back(nested("true ? ", " : 0", count));
    programs.push_back(nested("1 | 1 ^ 1 & 1 + 1 * (", ")", count));
    programs.push_back(repeated("for (i : [1]) if (true) {", count) + nested("", "", 0) + repeated("}", count));
  }
  std::vector<std::string> surprises;
  testing::onSmallStack([&] {
    for (const std::string& program : programs) {
      try {
        if (Variables().rowsOf(program).empty()) surprises.emplace_back("no row");
      } catch (const Error& error) {
        const bool isLimit = std::string_view(error.what()).find("nested too deeply") != std::string_view::npos;
        if (!isLimit || &program < &programs[12]) surprises.emplace_back(error.what());
      }
    }
  });
  CAPTURE(surprises);
  CHECK(surprises.empty());
}

TEST_CASE("A chain of operators may have any length", "[expr]") {
  CHECK(Variables().text("0" + repeated(" + 1", 5000)) == "5000");
  CHECK(Variables().text(repeated("s == 'x' || ", 5000) + "true") == "true");
  CHECK(Variables().text(repeated("s == 'x' ? 0 : ", 5000) + "1") == "1");
  CHECK(Variables().rowsOf(repeated("if (false) out = 0; else ", 5000) + "out = 1; query.next()") == "1;");
}

}  // namespace scriptella
