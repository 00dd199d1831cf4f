#include <map>

#include "io/text_file.hpp"
#include "job/grammar.hpp"
#include "job/properties.hpp"
#include "job/schema_path.hpp"
#include "job/secrets.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace scriptella::testing {
namespace {

std::string expanded(const std::string& definitions, const std::string& text) {
  const HostFunctions none;
  return JobProperties(nullptr, {{"given", "$literal\\n"}}, parseProperties(definitions), none).expand(text);
}

std::string loadFailure(const std::string& xml) {
  return EtlExecutor::fromString(xml).check().error.value_or(Diagnostic()).text();
}

TEST_CASE("Property text has Java's syntax") {
  CHECK(parseProperties("a=1\r\n # no\n! no\nb : 2 \nc 3\rd\na=again") ==
        PropertyList{{"a", "1"}, {"b", "2 "}, {"c", "3"}, {"d", ""}});
  CHECK(parseProperties("a\\ b=c\\\\\nlong=x\\\n   y\\") == PropertyList{{"a b", "c\\"}, {"long", "xy"}});
  CHECK(parseProperties(R"(e=\t\u00e9\ud83d\ude00\q)") == PropertyList{{"e", "\té😀q"}});
  CHECK_THROWS_WITH(parseProperties(R"(path=C:\users)"), containsText("backslash"));
  CHECK_THROWS_WITH(parseProperties(R"(half=\ud83d)"), containsText("surrogate"));
}

TEST_CASE("Properties refer to each other in any order") {
  CHECK(expanded("a=${b}!\nb=${c + 1}\nc=1", "$a") == "2!");
  CHECK(expanded("given=ignored\na=$given", "$a") == "$literal\\n");
  CHECK(expanded("a=1${b}\nb=2${a}\nc=$a $b $c $d", "$c") == "1${b} 2${a} $c $d");
  std::string chain;
  for (int i = 0; i < 20000; ++i) chain += "p" + std::to_string(i) + "=$p" + std::to_string(i + 1) + "\n";
  CHECK(expanded(chain + "p20000=end", "$p0") == "end");
}

TEST_CASE("Properties that double at each step are refused") {
  std::string doubling = "p0=x\n";
  for (int i = 1; i < 60; ++i)
    doubling += "p" + std::to_string(i) + "=$p" + std::to_string(i - 1) + "$p" + std::to_string(i - 1) + "\n";
  CHECK_THROWS_WITH(expanded(doubling, ""), containsText("64 MiB"));
}

TEST_CASE("A job that does not load says why") {
  CHECK_THAT(loadFailure("<etl>\n<conection/></etl>"),
             containsText(":2: unknown element <conection> inside <etl>; did you mean 'connection'?"));
  CHECK_THAT(loadFailure("<etl><connection driver='sqllite'/></etl>"), containsText("did you mean 'sqlite'?"));
  CHECK_THAT(loadFailure("<etl><connection url='jdbc:h2:mem:x'/></etl>"), containsText("needs a JVM; use sqlite"));
  CHECK_THAT(loadFailure("<!DOCTYPE etl SYSTEM 'etl.dtd'><etl><connection url='a&lost;.csv'/></etl>"),
             containsText("entity 'lost'"));
  CHECK_THAT(loadFailure("<etl><connection url='jdbc:oracle:thin:me/tiger@host'/></etl>"), !containsText("tiger"));
  std::string deep = "<etl><connection driver='text'/>";
  for (int i = 0; i < 100000; ++i) deep += "<query>";
  CHECK_THAT(loadFailure(deep), containsText("depth"));
}

TEST_CASE("A job file may have any encoding of one byte a character") {
  CHECK(parseXml("<?xml version='1.0' encoding='windows-1251'?><a>\xc4\xe0</a>", "").children.front().text == "Да");
  CHECK(parseXml("<a b='" + escapeXml("<&\"\t\n>") + "'/>", "").attributes.front().second == "<&\"\t\n>");
}

TEST_CASE("A password is hidden wherever the connection has it") {
  Secrets secrets;
  secrets.learn({.url = "postgresql://me:p%40ss@word@host/db?sslpassword=third&x=1",
                 .password = "ab",
                 .properties = {{"password", "fourth "}}});
  CHECK(secrets.hide("p%40ss@word p@ss@word third fourth 'ab' table") == "*** *** *** *** '***' table");
}

std::vector<std::string_view> namesOf(const XmlNode& node, std::string_view tag) {
  std::vector<std::string_view> names;
  for (const XmlNode& child : node.children) {
    if (child.name == tag) names.emplace_back(*child.attribute("name"));
    for (const std::string_view name : namesOf(child, tag)) names.push_back(name);
  }
  return names;
}

TEST_CASE("The XML Schema has the loader's elements and attributes") {
  struct : Waiter {
    void checkpoint() override {}
  } waiter;
  const XmlNode schema = parseXml(readWholeFile(SCRIPTELLA_SCHEMA, nullptr, waiter), "etl.xsd");
  std::map<std::string, const XmlNode*, std::less<>> types;
  for (const XmlNode& node : schema.children) {
    if (node.name == "xs:complexType" || node.name == "xs:element") types[*node.attribute("name")] = &node;
  }
  REQUIRE(types.size() == jobGrammar().size());
  for (const ElementRule& rule : jobGrammar()) {
    INFO(rule.name);
    const XmlNode& type = *types.at(std::string(rule.name));
    CHECK(namesOf(type, "xs:element") == rule.children);
    CHECK(namesOf(type, "xs:attribute") == rule.attributes);
  }
}

}  // namespace
}  // namespace scriptella::testing
