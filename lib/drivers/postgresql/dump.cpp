#include "drivers/postgresql/dump.hpp"

#include <algorithm>
#include <optional>

#include "drivers/postgresql/errors.hpp"
#include "drivers/sql/splitter.hpp"
#include "value/errors.hpp"

namespace scriptella::postgresql {
namespace {

// A statement that is more than SQL.
struct Special {
  enum class Kind : std::uint8_t { CopyIn, Command };
  Kind kind;
  std::size_t start;  // Of its first token.
};

std::optional<Special> specialOf(const sql::Piece& piece) {
  sql::Lexer lexer(piece.text, sql::Dialect::PostgreSql);
  const std::size_t start = piece.offset + lexer.offset();
  if (lexer.peek().is('\\')) return Special{Special::Kind::Command, start};
  if (!lexer.accept("COPY") || lexer.peek().is('(')) return std::nullopt;
  while (!lexer.atEnd()) {
    if (lexer.take().is("FROM") && lexer.peek().is("STDIN")) return Special{Special::Kind::CopyIn, start};
  }
  return std::nullopt;
}

// Moves `offset` past the statements that are complete, or past the first special one.
std::optional<Special> nextSpecial(std::string_view text, std::size_t& offset, const sql::Syntax& syntax,
                                   bool isWhole) {
  while (const auto piece = sql::nextStatement(text, offset, syntax, isWhole)) {
    if (const auto special = specialOf(*piece)) return special;
  }
  return std::nullopt;
}

class NothingMore final : public SourceStream {
 public:
  bool readMore(SourceText& /*source*/) override { return false; }
};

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

class DumpRunner {
 public:
  DumpRunner(SourceText start, SourceStream& rest, Session& session, const RunStatements& runStatements)
      : source_(std::move(start)), rest_(rest), session_(session), runStatements_(runStatements) {}
  DumpRunner(const DumpRunner&) = delete;
  DumpRunner& operator=(const DumpRunner&) = delete;
  ~DumpRunner() { session_.offerCopyData({}); }

  void run(const sql::Syntax& syntax) {
    while (!isWhole_ || !source_.text.empty()) {
      std::size_t end = 0;
      const std::optional<Special> special = nextSpecial(source_.text, end, syntax, isWhole_);
      runFront(special ? special->start : end);
      if (!special) {
        readMore();
      } else if (special->kind == Special::Kind::CopyIn) {
        copyIn(end - special->start);
      } else {
        skipCommand();
      }
    }
  }

 private:
  // What is left is scanned again, so doubling it keeps the time linear in a very long statement.
  void readMore() {
    const std::size_t wanted = source_.text.size() + std::max(source_.text.size(), kBlockBytes);
    while (!isWhole_ && source_.text.size() < wanted) {
      session_.waiter().checkpoint();
      isWhole_ = !rest_.readMore(source_);
    }
  }

  void runFront(std::size_t size) {
    if (size == 0) return;
    SourceText front{source_.text.substr(0, size), source_.origins};
    source_.dropFront(size);
    NothingMore nothingMore;
    runStatements_(std::move(front), nothingMore);
  }

  // pg_dump uses these two to keep psql from obeying any other, and no other is obeyed here.
  void skipCommand() {
    const std::string_view text = source_.text;
    const std::string name(text.substr(0, text.find_first_of(" \t\r\n")));
    if (name == "\\restrict" || name == "\\unrestrict")
      return source_.dropFront(std::min(text.find('\n'), text.size()));
    Error error = sqlError(excerpt(name, 40) + " is a command for psql, not SQL", state::kSyntaxError);
    error.diagnostic().statementOrigin = source_.originOf(0);
    throw Error(error);
  }

  void copyIn(std::size_t statementSize) {
    session_.offerCopyData([this] { return nextData(); });
    handedOut_ = 0;
    dataHasStarted_ = false;
    runFront(statementSize);
    session_.offerCopyData({});
  }

  // Until the data ends, the text starts with the character before it, so that its last line starts with a line feed.
  std::string_view nextData() {
    if (!std::exchange(dataHasStarted_, true)) skipRestOfLine();
    source_.dropFront(std::exchange(handedOut_, 0));
    constexpr std::size_t kLongestEnd = std::string_view("\n\\.\r\n").size();
    if (source_.text.size() <= kLongestEnd) readMore();
    const std::string_view text = source_.text;
    const std::size_t end = endOfData(text);
    if (end == 0) {
      source_.dropFront(kEndOfData.size());
      return {};
    }
    if (end == std::string_view::npos && isWhole_) throwUnended();
    handedOut_ = std::min(end != std::string_view::npos ? end : text.size() - kLongestEnd, kBlockBytes);
    return text.substr(1, handedOut_);
  }

  [[nodiscard]] std::size_t endOfData(std::string_view text) const {
    for (std::size_t at = text.find(kEndOfData); at != std::string_view::npos; at = text.find(kEndOfData, at + 1)) {
      const std::string_view after = text.substr(at + kEndOfData.size());
      if (after.starts_with('\n') || after.starts_with("\r\n") || (after.empty() && isWhole_)) return at;
    }
    return std::string_view::npos;
  }

  void skipRestOfLine() {
    const std::size_t end = source_.text.find('\n');
    if (end == std::string::npos) throwUnended();
    const sql::Lexer restOfLine(std::string_view(source_.text).substr(0, end), sql::Dialect::PostgreSql);
    if (!restOfLine.atEnd()) throw Error("its data must start on the next line");
    source_.dropFront(end);
  }

  [[noreturn]] static void throwUnended() { throw Error(R"(its data does not end in a line with only \.)"); }

  static constexpr std::string_view kEndOfData = "\n\\.";

  SourceText source_;
  SourceStream& rest_;
  Session& session_;
  const RunStatements& runStatements_;
  bool isWhole_ = false;
  bool dataHasStarted_ = false;
  std::size_t handedOut_ = 0;
};

}  // namespace

bool isDump(std::string_view text, const sql::Syntax& syntax) {
  std::size_t offset = 0;
  return text.find('\\') != std::string_view::npos && nextSpecial(text, offset, syntax, true).has_value();
}

std::unique_ptr<PreparedScript> prepareDump(const SourceText& source, Compiler& compiler) {
  return std::make_unique<DumpScript>(source, compiler);
}

void runDump(SourceText start, SourceStream& rest, const sql::Syntax& syntax, Session& session,
             const RunStatements& runStatements) {
  DumpRunner(std::move(start), rest, session, runStatements).run(syntax);
}

}  // namespace scriptella::postgresql
