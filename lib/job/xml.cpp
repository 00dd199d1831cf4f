#include "job/xml.hpp"

#include <expat.h>
#include <iconv.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <set>

#include "job/load_error.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kDeepestElement = 256;

// Expat itself knows only UTF-8, UTF-16, ISO-8859-1 and ASCII. This adds every encoding of one byte a character.
int describeEncoding(void* /*data*/, const XML_Char* name, XML_Encoding* encoding) {
  iconv_t converter = iconv_open("WCHAR_T", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return XML_STATUS_ERROR;
  for (int code = 0; code < 256; ++code) {
    char byte = static_cast<char>(code);
    wchar_t character = 0;
    char* in = &byte;
    auto* out = reinterpret_cast<char*>(&character);
    std::size_t inLeft = 1;
    std::size_t outLeft = sizeof character;
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv(converter, nullptr, nullptr, &out, &outLeft);
    encoding->map[code] = outLeft == 0 ? static_cast<int>(character) : -1;
  }
  iconv_close(converter);
  return XML_STATUS_OK;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(const std::string& file) : file_(file), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(parser, guarded<&TreeBuilder::open>, guarded<&TreeBuilder::close>);
    XML_SetCharacterDataHandler(parser, guarded<&TreeBuilder::addText>);
    XML_SetEntityDeclHandler(parser, guarded<&TreeBuilder::declareEntity>);
    XML_SetSkippedEntityHandler(parser, guarded<&TreeBuilder::skipEntity>);
    XML_SetDefaultHandlerExpand(parser, guarded<&TreeBuilder::addMarkup>);
    XML_SetUnknownEncodingHandler(parser, describeEncoding, nullptr);
    XML_SetExternalEntityRefHandler(parser, [](XML_Parser, auto...) -> int { return XML_STATUS_ERROR; });
  }

  XmlNode parse(std::string_view bytes) {
    constexpr std::size_t kPiece = std::size_t{1} << 30;
    do {
      const std::string_view piece = bytes.substr(0, kPiece);
      bytes.remove_prefix(piece.size());
      if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), bytes.empty()) != XML_STATUS_OK)
        fail();
    } while (!bytes.empty());
    return std::move(document_.children.front());
  }

 private:
  template <auto kHandler, typename... Arguments>
  static void guarded(void* data, Arguments... arguments) {
    auto& builder = *static_cast<TreeBuilder*>(data);
    if (builder.failure_) return;
    try {
      (builder.*kHandler)(arguments...);
    } catch (...) {
      builder.failure_ = std::current_exception();
      XML_StopParser(builder.parser_.get(), XML_FALSE);
    }
  }

  [[noreturn]] void fail() const {
    if (failure_) std::rethrow_exception(failure_);
    const XML_Error code = XML_GetErrorCode(parser_.get());
    if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    if (code == XML_ERROR_EXTERNAL_ENTITY_HANDLING) throw fault("an external entity is never read; use <include>");
    std::string message = std::string("the XML is not well formed: ") + XML_ErrorString(code);
    if (code == XML_ERROR_INVALID_TOKEN) {
      message += "; write < as &lt; and & as &amp;, and save the file in the encoding that it declares, or in UTF-8";
    }
    throw fault(std::move(message));
  }

  [[nodiscard]] int line() const { return static_cast<int>(XML_GetCurrentLineNumber(parser_.get())); }
  [[nodiscard]] Error fault(std::string message) const { return loadError(file_, line(), std::move(message)); }

  void open(const XML_Char* name, const XML_Char** attributes) {
    if (path_.size() > kDeepestElement) throw fault("elements nest to a depth of more than 256");
    XmlNode& node = path_.back()->children.emplace_back();
    node.name = name;
    node.line = line();
    for (; *attributes != nullptr; attributes += 2) node.attributes.emplace_back(attributes[0], attributes[1]);
    path_.push_back(&node);
    checkEntitiesOfTag();
  }
  void close(const XML_Char* /*name*/) { path_.pop_back(); }

  void addText(const XML_Char* text, int length) {
    std::vector<XmlNode>& siblings = path_.back()->children;
    if (siblings.empty() || !siblings.back().isText()) siblings.emplace_back().line = line();
    siblings.back().text.append(text, static_cast<std::size_t>(length));
  }

  // Below a DOCTYPE that names a DTD, expat drops an undeclared entity from an attribute without a word.
  void checkEntitiesOfTag() {
    markup_.clear();
    XML_DefaultCurrent(parser_.get());
    for (std::size_t at = markup_.find('&'); at != std::string::npos; at = markup_.find('&', at + 1)) {
      const std::string name = markup_.substr(at + 1, markup_.find(';', at) - at - 1);
      if (!name.starts_with('#') && !entities_.contains(name)) skipEntity(name.c_str(), 0);
    }
  }
  void addMarkup(const XML_Char* text, int length) { markup_.append(text, static_cast<std::size_t>(length)); }
  void declareEntity(const XML_Char* name, int /*isParameter*/, const XML_Char* /*value*/, int /*length*/,
                     const XML_Char* /*base*/, const XML_Char* /*systemId*/, const XML_Char* /*publicId*/,
                     const XML_Char* /*notation*/) {
    entities_.insert(name);
  }
  void skipEntity(const XML_Char* name, int /*isParameter*/) const {
    throw fault("the entity " + inQuotes(name) + " is not declared in the job file");
  }

  const std::string& file_;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  XmlNode document_;
  std::vector<XmlNode*> path_{&document_};
  std::set<std::string> entities_{"amp", "lt", "gt", "quot", "apos"};
  std::string markup_;
  std::exception_ptr failure_;
};

}  // namespace

const std::string* XmlNode::attribute(std::string_view attributeName) const {
  const auto found = std::ranges::find_if(attributes, [&](const auto& pair) { return pair.first == attributeName; });
  return found == attributes.end() ? nullptr : &found->second;
}

XmlNode parseXml(std::string_view bytes, const std::string& file) { return TreeBuilder(file).parse(bytes); }

std::string escapeXml(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '&') {
      out += "&amp;";
    } else if (c == '<') {
      out += "&lt;";
    } else if (c == '>') {
      out += "&gt;";
    } else if (c == '"') {
      out += "&quot;";
    } else if (c == '\t' || c == '\n' || c == '\r') {
      out += "&#" + std::to_string(c) + ";";
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace scriptella
