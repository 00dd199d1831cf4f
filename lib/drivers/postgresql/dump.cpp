#include "drivers/postgresql/dump.hpp"

#include <algorithm>

#include "drivers/postgresql/errors.hpp"
#include "drivers/postgresql/types.hpp"
#include "value/errors.hpp"

namespace scriptella::postgresql {
namespace {

constexpr std::string_view kEndOfData = "\n\\.";
constexpr std::size_t kLongestEndOfData = kEndOfData.size() + 2;

class DumpScript final : public PreparedScript {
 public:
  DumpScript(SourceText source, Compiler& compiler) : source_(std::move(source)), compiler_(compiler) {}

  void run(const ScriptCall& call) override {
    NothingMore rest;
    call.connection.runStream(source_, rest, compiler_, call);
  }

 private:
  const SourceText source_;
  Compiler& compiler_;
};

[[noreturn]] void throwUnendedData() { throw Error(R"(its data does not end in a line with only \.)"); }

}  // namespace

bool isMoreThanSql(const sql::Piece& piece) {
  sql::Lexer lexer(piece.text, kDialect);
  if (lexer.peek().is('\\')) return true;
  if (!lexer.accept("COPY") || lexer.peek().is('(')) return false;
  while (!lexer.atEnd()) {
    if (lexer.take().is("FROM") && lexer.peek().is("STDIN")) return true;
  }
  return false;
}

bool isDump(std::string_view text, const sql::Syntax& syntax) {
  if (text.find('\\') == std::string_view::npos) return false;
  std::size_t offset = 0;
  while (const auto piece = sql::nextStatement(text, offset, syntax, true)) {
    if (isMoreThanSql(*piece)) return true;
  }
  return false;
}

std::unique_ptr<PreparedScript> prepareDump(const SourceText& source, Compiler& compiler) {
  return std::make_unique<DumpScript>(source, compiler);
}

bool skipCommand(SourceText& source) {
  const sql::Lexer lexer(source.text, kDialect);
  if (!lexer.peek().is('\\')) return false;
  const std::size_t start = lexer.offset();
  const std::string name = source.text.substr(start, source.text.find_first_of(" \t\r\n", start) - start);
  // pg_dump uses these two to keep psql from obeying any other, and no other is obeyed here.
  if (name != "\\restrict" && name != "\\unrestrict") {
    Error error = sqlError(excerpt(name, 40) + " is a command for psql, not SQL", state::kSyntaxError);
    error.diagnostic().statement = excerpt(name, 40);
    error.diagnostic().statementOrigin = source.originOf(start);
    throw Error(error);
  }
  source.dropFront(std::min(source.text.find('\n', start), source.text.size()));
  return true;
}

DataLines::DataLines(SourceText& source, SourceStream& rest, Session& session)
    : source_(source), rest_(rest), session_(session) {
  session_.offerCopyData([this] { return next(); });
}

// Until the data ends, the text starts with the character before what is left of it, so a line feed precedes each line.
std::string_view DataLines::next() {
  if (!std::exchange(hasStarted_, true)) skipRestOfLine();
  source_.dropFront(std::exchange(handedOut_, 0));
  while (!isWhole_ && source_.text.size() <= kLongestEndOfData) isWhole_ = !rest_.readMore(source_);
  const std::size_t end = endOfData();
  if (end == 0) {
    source_.dropFront(kEndOfData.size());
    return {};
  }
  if (end == std::string::npos && isWhole_) throwUnendedData();
  constexpr std::size_t kMostAtOnce = std::size_t{64} << 20;
  handedOut_ = std::min(end != std::string::npos ? end : source_.text.size() - kLongestEndOfData, kMostAtOnce);
  return std::string_view(source_.text).substr(1, handedOut_);
}

void DataLines::skipRestOfLine() {
  const std::size_t end = source_.text.find('\n');
  if (end == std::string::npos) throwUnendedData();
  const sql::Lexer restOfLine(std::string_view(source_.text).substr(0, end), kDialect);
  if (!restOfLine.atEnd()) throw Error("its data must start on the next line");
  source_.dropFront(end);
}

std::size_t DataLines::endOfData() const {
  const std::string_view text = source_.text;
  for (std::size_t at = text.find(kEndOfData); at != std::string::npos; at = text.find(kEndOfData, at + 1)) {
    const std::string_view after = text.substr(at + kEndOfData.size());
    if (after.starts_with('\n') || after.starts_with("\r\n") || (after.empty() && isWhole_)) return at;
  }
  return std::string::npos;
}

}  // namespace scriptella::postgresql
