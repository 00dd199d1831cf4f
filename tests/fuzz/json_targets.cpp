// JSON input, templates and paths.
#include <algorithm>
#include <array>
#include <limits>

#include "drivers/json/path.hpp"
#include "drivers/json/record_template.hpp"
#include "fuzz/fuzz.hpp"
#include "io/input.hpp"
#include "support/sandbox.hpp"
#include "value/json/json.hpp"

namespace scriptella::fuzz {
namespace {

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();
std::size_t mostBytesPerRead = kUnlimited;

void requireReadsBack(std::string_view json) {
  requireUtf8(json);
  Buffer again;
  try {
    appendJson(again, parseJson(json), TimeZone());
  } catch (const Error& error) {
    // An expression can compute a longer number than the reader takes.
    const std::string_view cause = error.what();
    return require(cause.find("a number is over the limit") != std::string_view::npos, "written JSON reads back", json);
  }
  requireSame(json, again.view(), "written JSON reads back the same");
}

class Transcript final : public Connection {
 public:
  explicit Transcript(std::string& text) : text_(text) {}
  void script(Call& call) override {
    const Value row = call.evaluate("text:ifNull(json:stringify(row), 'null')");
    requireReadsBack(row.chars());
    text_.append(row.chars()).append("\n");
  }

 private:
  std::string& text_;
};

struct Layout {
  std::string properties, path;
};

// The rows, the error if there is one, and the rejected records.
std::string outcomeOf(testing::Sandbox& box, const Layout& layout, std::size_t bytesPerRead) {
  mostBytesPerRead = bytesPerRead;
  std::string text;
  EtlExecutor job = box.job("<connection id='in' driver='json' url='in'>" + layout.properties +
                                "</connection><connection id='out' driver='transcript'/><query connection-id='in'>" +
                                layout.path + "<script connection-id='out'>row</script></query>",
                            {{"scriptella.threads", "1"}});
  job.setLog({});
  job.registry().addDriver({"transcript", [&](const ConnectionConfig&) { return std::make_unique<Transcript>(text); }});
  const ExecutionReport report = job.executeReport();
  if (report.diagnostic) text += "error: " + report.diagnostic->message;
  requireUtf8(text);
  return !report.diagnostic && layout.properties.ends_with("rejects=bad") ? text + box.read("bad") : text;
}

std::string spellingOf(const JsonPath& path) {
  Buffer text;
  for (const JsonPath::Step& step : path.steps) {
    text.append('[');
    step.index ? text.append(std::to_string(*step.index)) : appendJsonString(text, step.key);
    text.append(']');
  }
  return text.str();
}

}  // namespace

// The linker puts this in place of Input::read, so that blocks end every few bytes.
std::size_t realRead(Input& input, Buffer& out, std::size_t most, Waiter& waiter) asm("__real_" INPUT_READ_SYMBOL);
std::size_t shortRead(Input& input, Buffer& out, std::size_t most, Waiter& waiter) asm("__wrap_" INPUT_READ_SYMBOL);
std::size_t shortRead(Input& input, Buffer& out, std::size_t most, Waiter& waiter) {
  return realRead(input, out, std::min(most, mostBytesPerRead), waiter);
}

void jsonRecords(std::string_view input) {
  static const std::array<Layout, 7> kLayouts{{{"format=json", ""},
                                               {"format=json", "a[1]"},
                                               {"format=jsonl", ""},
                                               {"format=jsonl\nrejects=bad", ""},
                                               {"format=stream", ""},
                                               {"flatten=true", ""},
                                               {"format=jsonl\nextended_json=true", ""}}};
  static testing::Sandbox box;
  const Layout& layout = kLayouts[takeChoice(input, kLayouts.size())];
  const std::size_t bytesPerRead = 1 + takeChoice(input, 100) + input.size() / 16;
  box.write("in", input);
  const std::string whole = outcomeOf(box, layout, kUnlimited);
  requireSame(whole, outcomeOf(box, layout, bytesPerRead), "rows and errors do not depend on where blocks end");
}

void jsonTemplates(std::string_view input) {
  const bool extended = takeChoice(input, 2) == 1;
  Variables variables;
  const auto record = unlessRefused([&] {
    Payload payload;
    RecordTemplate({std::string(input), {{}}}, variables.compiler, {.extended = extended})
        .render(variables.scope, payload);
    return payload.bytes.str();
  });
  if (record) requireReadsBack(*record);
}

void jsonPaths(std::string_view input) {
  const auto spelling = unlessRefused([&] { return spellingOf(JsonPath::parse(input)); });
  if (!spelling) return;
  requireUtf8(*spelling);
  requireSame(*spelling, spellingOf(JsonPath::parse(*spelling)), "a path reads back");
}

}  // namespace scriptella::fuzz
