#include "engine/content_reader.hpp"

#include "expr/template.hpp"
#include "io/path.hpp"
#include "job/include.hpp"

namespace scriptella {

ContentReader::ContentReader(const Content& content, Link& link, const Scope& scope)
    : link_(link), run_(*link.spec().config.run), scope_(scope), remaining_{content.parts} {}

bool ContentReader::readMore(SourceText& source) {
  if (file_) {
    piece_.clear();
    const bool more = file_->readMore(piece_, run_);
    source.text += piece_.view();
    if (!more) {
      file_.reset();
      source.origins.push_back({source.text.size()});
    }
    return true;
  }
  while (!remaining_.empty() && remaining_.back().empty()) remaining_.pop_back();
  if (remaining_.empty()) return false;
  const ContentPart& part = remaining_.back().front();
  remaining_.back() = remaining_.back().subspan(1);
  if (part.type == ContentPart::Type::Text) {
    source.text += part.text;
  } else if (part.type == ContentPart::Type::Include) {
    open(part, source);
  } else if (matches(part)) {
    remaining_.emplace_back(part.parts);
  }
  return true;
}

bool ContentReader::matches(const ContentPart& dialect) const {
  const Product product = link_.shared().product().value_or(Product{link_.driver().name, "1.0"});
  const bool fits = (!dialect.name || dialect.name->isFoundIn(product.name)) &&
                    (!dialect.version || dialect.version->matchesWhole(product.version));
  return fits != dialect.exclude;
}

void ContentReader::open(const ContentPart& include, SourceText& source) {
  std::string path = include.text;
  if (!include.hrefIsPath) {
    Compiler compiler(run_.functions());
    path = resolveFileUrl(Template(path, compiler).expand(scope_), link_.spec().config.jobFolder);
  }
  file_ = openInclude(path, include.encoding, &run_.files(), include.hasFallback);
  if (file_) {
    source.origins.push_back({source.text.size(), path});
  } else {
    remaining_.emplace_back(include.parts);
  }
}

}  // namespace scriptella
