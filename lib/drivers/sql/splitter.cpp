#include "drivers/sql/splitter.hpp"

namespace scriptella::sql {
namespace {

// Follows a statement's tokens to tell whether a `;` lies in a body, where it ends nothing. A body's END is known by
// the `;` in front of it, so neither `CASE ... END` nor a column of that name is taken for it.
class BodyTracker {
 public:
  explicit BodyTracker(Dialect dialect) noexcept : dialect_(dialect) {}

  [[nodiscard]] bool isInBody() const noexcept {
    return state_ == State::Body || state_ == State::MayEnd || depth_ > 0;
  }

  void see(const Token& token) noexcept {
    if (dialect_ == Dialect::PostgreSql && token.kind == TokenKind::Symbol) {
      if (token.is('(')) ++depth_;
      if (token.is(')') && depth_ > 0) --depth_;
    }
    if (state_ != State::Plain) state_ = after(token);
  }

 private:
  enum class State : std::uint8_t { Start, Create, Begin, Body, MayEnd, Plain };

  [[nodiscard]] State after(const Token& token) const noexcept {
    switch (state_) {
      case State::Start:
        if (token.is("EXPLAIN")) return State::Start;
        return token.is("CREATE") ? State::Create : State::Plain;
      case State::Create:
        if (dialect_ == Dialect::PostgreSql) return token.is("BEGIN") ? State::Begin : State::Create;
        if (token.is("TEMP") || token.is("TEMPORARY")) return State::Create;
        return token.is("TRIGGER") ? State::Body : State::Plain;
      case State::Begin:
        return token.is("ATOMIC") ? State::MayEnd : State::Create;
      case State::MayEnd:
        if (token.is("END")) return State::Plain;
        [[fallthrough]];
      default:
        return token.is(';') ? State::MayEnd : State::Body;
    }
  }

  const Dialect dialect_;
  State state_ = State::Start;
  std::size_t depth_ = 0;
};

constexpr bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

bool isAloneOnLine(std::string_view text, std::size_t start, std::size_t end) {
  for (; start > 0 && !isLineBreak(text[start - 1]); --start) {
    if (!isBlank(text[start - 1])) return false;
  }
  for (; end < text.size() && !isLineBreak(text[end]); ++end) {
    if (!isBlank(text[end])) return false;
  }
  return true;
}

// Whether the connection's own separator starts where `token` does.
bool isSeparatorAt(std::string_view text, std::size_t offset, const Token& token, const Syntax& syntax) {
  const std::string& separator = syntax.separator;
  if (!text.substr(offset).starts_with(separator)) return false;
  // `/` does not cut a comment in two, nor `GO` a word.
  if (separator.size() == 1 && token.text.size() > 1) return false;
  const std::size_t end = offset + separator.size();
  if (isWordChar(separator.back()) && end < text.size() && isWordChar(text[end])) return false;
  return !syntax.separatorAlone || isAloneOnLine(text, offset, end);
}

// Whether the database receives this token of a job's text unchanged.
bool staysAsWritten(const Token& token) {
  switch (token.kind) {
    case TokenKind::Word:
    case TokenKind::Number:
      return true;
    case TokenKind::Symbol:
      return token.text.size() == 1 && !token.is('{');
    case TokenKind::Blank:
      return token.text == " " || token.text == "\n";
    case TokenKind::String:
    case TokenKind::QuotedName:
      return token.text.find('$') == std::string_view::npos;
    default:
      return false;
  }
}

// The text up to the next separator.
struct Stretch {
  std::size_t start = std::string_view::npos;
  std::size_t end = 0;
  std::size_t next = 0;  // Past the separator.
  bool hasStatement = false;
  bool hasUnclosed = false;
  bool isFinished = true;
};

Stretch readStretch(std::string_view text, std::size_t offset, const Syntax& syntax, Reading reading) {
  const bool hasOwnSeparator = syntax.separator != ";";
  BodyTracker body(syntax.dialect);
  Stretch stretch;
  for (stretch.next = text.size(); offset < text.size();) {
    const Token token = tokenAt(text, offset, syntax.dialect, reading);
    const bool isOwnSeparator = hasOwnSeparator && isSeparatorAt(text, offset, token, syntax);
    if (isOwnSeparator || (token.is(';') && !body.isInBody())) {
      stretch.next = offset + (isOwnSeparator ? syntax.separator.size() : 1);
      break;
    }
    const bool isComment = token.kind == TokenKind::Comment;
    // A comment that never ends is left for the database to judge, rather than hiding the statements after it.
    const bool isCode = token.kind != TokenKind::Blank && (!isComment || token.unclosed);
    if (isCode) body.see(token);
    if (isCode || (isComment && (syntax.keepFormat || token.text.starts_with("/*+")))) {
      stretch.start = std::min(stretch.start, offset);
      stretch.end = offset + token.text.size();
    }
    stretch.hasStatement |= isCode;
    stretch.hasUnclosed |= token.unclosed;
    if (stretch.start <= offset) stretch.isFinished &= staysAsWritten(token);
    offset += token.text.size();
  }
  return stretch;
}

std::optional<Piece> nextPiece(std::string_view text, std::size_t& offset, const Syntax& syntax, Reading reading,
                               bool isWhole) {
  while (offset < text.size()) {
    const Stretch stretch = readStretch(text, offset, syntax, reading);
    if (!isWhole && (stretch.hasUnclosed || text.size() - stretch.next < kLookahead)) break;
    offset = stretch.next;
    if (!stretch.hasStatement) continue;
    return Piece{stretch.start, text.substr(stretch.start, stretch.end - stretch.start), stretch.isFinished};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Piece> nextStatement(std::string_view text, std::size_t& offset, const Syntax& syntax, bool isWhole) {
  return nextPiece(text, offset, syntax, syntax.reading(), isWhole);
}

std::vector<std::string_view> statementsIn(std::string_view sql, Dialect dialect) {
  const Syntax syntax{.dialect = dialect};
  std::vector<std::string_view> statements;
  std::size_t offset = 0;
  while (const auto piece = nextPiece(sql, offset, syntax, Reading::Finished, true)) statements.push_back(piece->text);
  return statements;
}

}  // namespace scriptella::sql
