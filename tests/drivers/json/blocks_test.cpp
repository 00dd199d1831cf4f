// What a JSON query gives, rows and errors alike, does not depend on where its input is cut into blocks.
#include <random>

#include "driver/block.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace scriptella {
namespace {

class Transcript final : public Connection {
 public:
  explicit Transcript(std::string& text) : text_(text) {}
  void script(Call& call) override { text_.append(call.evaluate("json:stringify(row)").chars()).append("\n"); }

 private:
  std::string& text_;
};

struct Sample {
  std::string properties, path, text;
};

// The rows as JSON, the error if there is one, and the rejected records.
std::string outcomeOf(testing::Sandbox& box, const Sample& sample, const std::string& input) {
  box.write("in", input);
  box.write("bad", "");
  std::string text;
  EtlExecutor job = box.job("<connection id='in' driver='json' url='in'>" + sample.properties +
                            "</connection><connection id='out' driver='transcript'/><query connection-id='in'>" +
                            sample.path + "<script connection-id='out'>row</script></query>");
  job.registry().addDriver({"transcript", [&](const ConnectionConfig&) { return std::make_unique<Transcript>(text); }});
  try {
    job.execute();
  } catch (const EtlExecutorException& failure) {
    text += "error: " + failure.getDiagnostic().message;
  }
  return text + box.read("bad");
}

// Blank space of which the last byte is a line feed, so that all lengths give the same lines and columns.
std::string blank(std::size_t size) { return std::string(size - 1, ' ') + "\n"; }

const std::vector<std::string> kRecords{R"({"a":"]},\"\\","é":[1,{"b":null}]})", R"("\ud83d\ude00 😀")", "-12.5e+3",
                                        "true", R"([[],{"c":"\\\\"}])"};

std::string joined(const std::string& separator) {
  std::string text;
  for (const std::string& record : kRecords) text += (text.empty() ? "" : separator) + record;
  return text;
}

std::vector<Sample> samples() {
  const std::string envelope = R"({"x":["€\ud83d",1.5e3,false,{}],"\ud83d\ude00":[0,[)";
  return {
      {"format=json", "", "[" + joined(",") + "]"},
      {"format=json", "['😀'][1]", envelope + joined(" ,\n ") + R"(]],"y":null})"},
      {"format=json", "", R"({"r":[)" + joined(",") + "]} "},
      {"format=jsonl", "", joined("\r\n\n")},
      {"format=jsonl\nrejects=bad", "", joined("\n")},
      {"format=stream", "", joined(" ")},
      {"flatten=true", "", R"({"x":{"y":[1]},"r":[)" + joined(",") + R"(],"z":[]})"},
  };
}

}  // namespace

TEST_CASE("Good JSON gives the same rows wherever a block ends", "[threads]") {
  testing::Sandbox box;
  for (const Sample& sample : samples()) {
    const std::string expected = outcomeOf(box, sample, blank(1) + sample.text);
    CAPTURE(sample.properties, sample.text, expected);
    REQUIRE(expected.find("-12.5e+3") != std::string::npos);
    REQUIRE(expected.find("error") == std::string::npos);
    for (std::size_t cut = 0; cut <= sample.text.size(); ++cut) {
      CAPTURE(cut);
      REQUIRE(outcomeOf(box, sample, blank(kBlockBytes - cut) + sample.text) == expected);
    }
  }
}

TEST_CASE("Damaged JSON gives the same rows and error wherever a block ends", "[threads]") {
  constexpr std::string_view kDamage = "\"\\{}[],: \n0e\xC3\xFFx";
  std::mt19937 random(7);
  testing::Sandbox box;
  for (const Sample& sample : samples()) {
    for (int round = 0; round < 60; ++round) {
      std::string text = sample.text;
      const std::size_t place = random() % text.size();
      if (round % 4 == 0) {
        text.resize(place);
      } else {
        text.replace(place, random() % 2, 1, kDamage[random() % kDamage.size()]);
      }
      const std::string expected = outcomeOf(box, sample, blank(1) + text);
      for (const std::size_t cut : {place, place + 1 + random() % 3, random() % (text.size() + 1)}) {
        CAPTURE(sample.properties, text, cut);
        REQUIRE(outcomeOf(box, sample, blank(kBlockBytes - cut) + text) == expected);
      }
    }
  }
}

TEST_CASE("Records larger than a block are read whole, and a late fault is placed exactly", "[threads]") {
  const std::string large = R"({"s":")" + std::string(3 * kBlockBytes, 'x') + R"(\"]"})";
  testing::Sandbox box;
  for (const auto& [format, separator] : {std::pair{"json", ",\n"}, {"jsonl", "\n"}, {"stream", "\n"}}) {
    std::string input = format == std::string("json") ? "[" : "";
    std::string rows;
    for (int number = 1; number <= 30'000; ++number) {
      const std::string record = number % 10'000 == 1 ? large : R"({"n":[)" + std::to_string(number) + "]}";
      input += record + separator;
      rows += record + "\n";
    }
    const std::string outcome = outcomeOf(box, {std::string("format=") + format}, input + R"({"é": oops})");
    CHECK(outcome.starts_with(rows + "error"));
    CHECK_THAT(outcome.substr(rows.size()), containsText("line 30001, column 7, record 30001: expected a value"));
  }
}

}  // namespace scriptella
