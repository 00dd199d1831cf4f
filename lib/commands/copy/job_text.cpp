// Quoting for each of the languages in a job, and the job's layout.
#include "commands/copy/job_text.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include "job/xml.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::copy {
namespace {

constexpr std::array<std::string_view, 23> kReservedWords{
    "and",  "or",   "not",  "eq",    "ne",  "lt", "le",   "gt",  "ge",      "div",   "mod", "empty",
    "size", "null", "true", "false", "new", "if", "else", "for", "foreach", "while", "in"};

// Copies `text`, handing `spell` each of the characters `special`, and as \uXXXX each that XML or a line cannot hold.
template <typename Spell>
std::string escaped(std::string_view text, std::string_view special, const Spell& spell) {
  std::string out;
  while (!text.empty()) {
    const bool isNonCharacter = text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF");
    const unsigned code = isNonCharacter ? 0xFFFEU + (text[2] & 1) : static_cast<unsigned char>(text.front());
    if (isNonCharacter || code < ' ') {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04X", code);
      out += spell(std::string(escape.data()));
    } else if (special.find(text.front()) != std::string_view::npos) {
      out += spell(std::string(1, text.front()));
    } else {
      out += text.front();
    }
    text.remove_prefix(isNonCharacter ? 3 : 1);
  }
  return out;
}

std::string withBackslash(const std::string& special) { return special.size() == 1 ? "\\" + special : special; }

// The one reference that a path or property of a copy can hold, so that each share has a file of its own.
template <typename Spell>
std::string keepingShareIndex(std::string_view text, const Spell& spell) {
  constexpr std::string_view kIndex = "${partition.index}";
  const std::size_t at = text.find(kIndex);
  if (at == std::string_view::npos) return spell(text);
  return spell(text.substr(0, at)).append(kIndex) + keepingShareIndex(text.substr(at + kIndex.size()), spell);
}

std::string propertyValue(std::string_view value) {
  std::string text;
  for (std::size_t i = 0; i < value.size(); ++i) {
    // A tab or a line end is hard to type, so `\t`, `\n` and `\r` mean what they do in a job.
    const bool isEscape = value[i] == '\\' && value.find_first_of("tnr", i + 1) == i + 1;
    if (value[i] == '\t') {
      text += "\\t";
    } else if (isEscape || (value[i] != '\\' && value[i] != ' ')) {
      text += value[i];
    } else {
      text += {'\\', value[i]};
    }
  }
  return escaped(text, "$", [](const std::string& special) { return special == "$" ? "${'$'}" : special; });
}

std::string xmlContent(std::string_view text) {
  std::string out;
  for (const char c : text) out += c == '&' || c == '<' || c == '>' ? escapeXml({&c, 1}) : std::string(1, c);
  return out;
}

std::string attribute(std::string_view name, std::string_view value) {
  return value.empty() ? std::string() : " " + std::string(name) + "=\"" + escapeXml(value) + "\"";
}

std::string_view driverOf(End::Type type) {
  constexpr std::array<std::string_view, 5> kDrivers{"json", "csv", "sqlite", "postgresql", "mongodb"};
  return kDrivers.at(static_cast<std::size_t>(type));
}

// A reference that stands for the password, or nothing if it is to be written out.
std::optional<std::string> passwordReference(const std::string& id, const std::string& name, const std::string& value,
                                             Passwords passwords) {
  if (value.starts_with("${env.") && value.find('}') == value.size() - 1) return value;
  if (passwords == Passwords::Included) return std::nullopt;
  std::string variable = "SCRIPTELLA_" + id + "_" + name;
  for (char& c : variable) c = isLetter(c) ? static_cast<char>(c & ~0x20) : '_';
  return "${env." + variable + "}";
}

std::string connectionXml(const JobOutline::Connection& connection, Passwords passwords) {
  const End& end = connection.end;
  std::string xml = "  <connection" + attribute("id", connection.id) + attribute("driver", driverOf(end.type)) +
                    attribute("url", keepingShareIndex(end.url, literalText)) +
                    attribute("user", literalText(end.user));
  std::string content;
  const auto addProperty = [&](const std::string& name, const std::string& value) {
    content += "    " + xmlContent(escaped(name, "\\ :=#!", withBackslash) + "=" + value) + "\n";
  };
  for (const auto& [name, value] : end.properties) addProperty(name, keepingShareIndex(value, propertyValue));
  for (const auto& [name, value] : end.passwords) {
    const std::optional<std::string> reference = passwordReference(connection.id, name, value, passwords);
    if (name == "password") {
      xml += attribute(name, reference.value_or(literalText(value)));
    } else {
      addProperty(name, reference.value_or(escaped(literalText(value), "\\ ", withBackslash)));
    }
  }
  return xml + (content.empty() ? "/>\n" : ">\n" + content + "  </connection>\n");
}

std::string stepXml(const Step& step, const std::string& indent) {
  const std::string tag = step.isQuery ? "query" : "script";
  std::string xml = indent + "<" + tag + attribute("connection-id", step.connection) + attribute("if", step.condition);
  const std::string handler =
      step.ignoredCodes.empty() ? "" : "<onerror" + attribute("codes", step.ignoredCodes) + "/>";
  // One line has no blanks around it, which would be data under `trim=false`.
  if (!step.isQuery && step.text.find('\n') == std::string::npos) {
    return xml + ">" + xmlContent(step.text) + handler + "</" + tag + ">\n";
  }
  std::string text = xmlContent(step.text);
  // A query is the user's own text, in which a line break may be inside quotes.
  for (std::size_t at = 0; !step.isQuery && (at = text.find('\n', at)) != std::string::npos;) {
    text.insert(++at, indent + "  ");
  }
  xml += text.empty() ? ">\n" : ">\n" + indent + "  " + text + "\n";
  for (const Step& child : step.children) xml += stepXml(child, indent + "  ");
  return xml + indent + handler + "</" + tag + ">\n";
}

}  // namespace

std::string literalText(std::string_view text) {
  return escaped(text, "$", [](const std::string& special) { return "${'" + special + "'}"; });
}

std::string stringLiteral(std::string_view text) { return "'" + escaped(text, "\\'", withBackslash) + "'"; }

std::string jsonString(std::string_view text) {
  // The loader looks at every `${...}` and `?{...}`, even where the driver substitutes nothing.
  const bool looksSubstituted = text.find("${") != std::string_view::npos || text.find("?{") != std::string_view::npos;
  const auto spell = [](const std::string& special) { return special == "{" ? "\\u007B" : withBackslash(special); };
  return '"' + escaped(text, looksSubstituted ? "\\\"{" : "\\\"", spell) + '"';
}

std::string sqlIdentifier(std::string_view name) {
  if (name.find('\0') != std::string_view::npos) {
    throw Error("the name " + jsonString(name) + " holds U+0000, which SQL cannot");
  }
  std::string doubled;
  for (const char c : name) doubled.append(c == '"' ? 2 : 1, c);
  return '"' + literalText(doubled) + '"';
}

std::string sqlTable(std::string_view table, End::Type database) {
  const std::size_t dot = table.find('.');
  if (database != End::Type::Postgresql || dot == std::string_view::npos) return sqlIdentifier(table);
  return sqlIdentifier(table.substr(0, dot)) + "." + sqlIdentifier(table.substr(dot + 1));
}

std::string mongodbBinding(std::string_view expression) {
  return "\"?{" + escaped(expression, "\\\"", withBackslash) + "}\"";
}

std::string mongodbString(std::string_view text) {
  return text.starts_with('?') ? mongodbBinding(stringLiteral(text)) : jsonString(text);
}

std::string mongodbOperation(std::string_view name, std::string_view collection, std::string_view data) {
  return "{operation: \"db.collection." + std::string(name) + "\", collection: " + mongodbString(collection) +
         ", data: " + std::string(data) + "}";
}

bool isPlainName(std::string_view name) {
  return !name.empty() && !isDigit(name.front()) &&
         std::ranges::all_of(name, [](char c) { return isNameChar(c) && c != '.'; }) &&
         std::ranges::find(kReservedWords, name) == kReservedWords.end();
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string JobOutline::xml(Passwords passwords) const {
  std::string text = "<etl>\n";
  for (const Connection& connection : connections) text += connectionXml(connection, passwords);
  for (const Step& step : steps) text += stepXml(step, "  ");
  return text + "</etl>\n";
}

}  // namespace scriptella::copy
