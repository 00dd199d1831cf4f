#include "driver/format/formats.hpp"

#include <algorithm>
#include <array>

#include "driver/run_context.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

constexpr std::string_view kPrefix = "format.";
constexpr std::uint64_t kWidestPadding = 1'000'000;
// The first two need a name. The rest may also be defaults.
constexpr auto kOptions = std::to_array<std::string_view>(
    {"type", "pattern", "locale", "null_string", "trim", "pad_left", "pad_right", "pad_char"});
constexpr std::ptrdiff_t kOptionsOfNames = 2;

// The name of the property that gives each option.
using Options = std::map<std::string, std::string, std::less<>>;

class FormatReader {
 public:
  FormatReader(const ConnectionConfig& config, const Options& options) : config_(config), options_(options) {}

  [[nodiscard]] Format read() const {
    Format format;
    if (const std::string* const text = config_.find(propertyOf("null_string"))) format.nullString = *text;
    format.trim = config_.flag(propertyOf("trim"), false);
    format.padsLeft = widthOf("pad_left") > 0;
    format.width = widthOf(format.padsLeft ? "pad_left" : "pad_right");
    if (const std::string padding = textOf("pad_char"); !padding.empty()) {
      format.padding = padding.substr(0, 1);
      while (!isValidUtf8(format.padding) && format.padding.size() < padding.size()) {
        format.padding += padding[format.padding.size()];
      }
    }
    const Locale* locale = nullptr;
    naming("locale", [&] { locale = &Locale::named(textOf("locale")); });
    if (trimmed(textOf("type")).empty()) return format;
    naming("type", [&] { format.conversion = Conversion::make(textOf("type"), textOf("pattern"), *locale); });
    return format;
  }

 private:
  // An option that is not set has a name that no property has.
  [[nodiscard]] std::string_view propertyOf(std::string_view option) const {
    const auto found = options_.find(option);
    return found == options_.end() ? std::string_view("\n") : found->second;
  }

  [[nodiscard]] std::string textOf(std::string_view option) const { return config_.text(propertyOf(option)); }

  [[nodiscard]] std::size_t widthOf(std::string_view option) const {
    const std::uint64_t width = config_.count(propertyOf(option), 0);
    if (width > kWidestPadding) throw Error("the property " + inQuotes(propertyOf(option)) + " is above 1,000,000");
    return width;
  }

  template <typename Work>
  void naming(std::string_view option, const Work& work) const {
    try {
      work();
    } catch (const Error& error) {
      throw Error(std::string(propertyOf(option)) + ": " + error.what());
    }
  }

  const ConnectionConfig& config_;
  const Options& options_;
};

// By name in lower case. The defaults have the empty name.
std::map<std::string, Options> optionsByName(const ConnectionConfig& config) {
  std::map<std::string, Options> byName;
  for (const auto& [property, value] : config.properties) {
    if (!property.starts_with(kPrefix)) continue;
    const std::size_t lastDot = property.rfind('.');
    const std::string option = property.substr(lastDot + 1);
    const std::string name = lastDot < kPrefix.size() ? "" : property.substr(kPrefix.size(), lastDot - kPrefix.size());
    if (option == "className") {
      throw Error("the property " + inQuotes(property) + " needs a JVM; use type and pattern instead");
    }
    if (std::find(kOptions.begin() + (name.empty() ? kOptionsOfNames : 0), kOptions.end(), option) != kOptions.end()) {
      byName[lowerAscii(name)][option] = property;
    } else {
      config.run->warn("the property " + inQuotes(property) + " is unknown and has no effect" +
                       didYouMean(option, kOptions));
    }
  }
  return byName;
}

void trimFrom(Buffer& out, std::size_t start) {
  const std::string_view kept = trimmed(out.view().substr(start));
  if (!kept.empty()) std::memmove(out.data() + start, kept.data(), kept.size());
  out.truncate(start + kept.size());
}

void padFrom(Buffer& out, std::size_t start, const Format& format) {
  const std::size_t length = out.size() - start;
  const std::size_t count = countCodePoints(out.view().substr(start));
  if (count >= format.width) return;
  const std::size_t added = (format.width - count) * format.padding.size();
  char* const text = out.room(added) - length;
  if (format.padsLeft) std::memmove(text + added, text, length);
  char* at = format.padsLeft ? text : text + length;
  if (format.padding.size() == 1) {
    std::memset(at, format.padding.front(), added);
  } else {
    for (std::size_t i = count; i < format.width; ++i) at += format.padding.copy(at, format.padding.size());
  }
  out.extendTo(text + length + added);
}

}  // namespace

Value Format::parse(std::string_view text, const TimeZone& zone) const {
  if (trim) text = trimmed(text);
  if (nullString && text == *nullString) return {};
  if (!conversion) return Value::textView(text);
  return trimmed(text).empty() ? Value() : conversion->parse(text, zone);
}

void Format::append(Buffer& out, const Value& value, const TimeZone& zone) const {
  const std::size_t start = out.size();
  if (value.isNull()) {
    if (nullString) out.append(*nullString);
  } else if (conversion && !value.isText()) {
    conversion->format(out, value, zone);
  } else {
    appendText(out, value, zone);
  }
  if (trim) trimFrom(out, start);
  if (width > 0) padFrom(out, start, *this);
}

Formats::Formats(const ConnectionConfig& config) {
  std::map<std::string, Options> byName = optionsByName(config);
  Options shared = std::move(byName[""]);
  byName.erase("");
  shared.emplace("null_string", "null_string");
  defaults_ = FormatReader(config, shared).read();
  for (auto& [name, options] : byName) {
    options.insert(shared.begin(), shared.end());
    named_.emplace(name, FormatReader(config, options).read());
  }
}

const Format& Formats::of(std::string_view name) const {
  const auto found = named_.empty() ? named_.end() : named_.find(lowerAscii(name));
  return found == named_.end() ? defaults_ : found->second;
}

}  // namespace scriptella
