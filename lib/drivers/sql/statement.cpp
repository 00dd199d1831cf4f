#include "drivers/sql/statement.hpp"

#include <algorithm>
#include <array>

#include "drivers/sql/paste.hpp"
#include "io/path.hpp"
#include "io/text_file.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella::sql {
namespace {

// Lets a vector build the value in its place: moving one that was just written stalls the processor.
struct BoundValue {
  operator Value() const { return expression.bind(scope); }  // NOLINT(google-explicit-constructor)

  const Expression& expression;
  const Scope& scope;
};

}  // namespace

// A reference or a parameter. In the text of a statement, a parameter already has its placeholder.
struct SqlStatement::Part {
  enum class Kind : std::uint8_t { Parameter, File, TextFile, Reference };

  Kind kind;
  Expression expression;
  // Only for a reference.
  std::size_t offset = 0;  // Where in the fixed SQL it goes.
  std::string written{};
  Place place{};
};

// Takes a statement's text apart into fixed SQL and parts.
class SqlStatement::Builder {
 public:
  Builder(SqlStatement& statement, Compiler& compiler, Compiler& forReferences)
      : statement_(statement),
        compiler_(compiler),
        forReferences_(forReferences),
        syntax_(statement.context_.syntax),
        text_(statement.source_),
        sql_(statement.fixedSql_) {}

  void build() {
    sql_.reserve(text_.size());
    while (offset_ < text_.size()) add(take());
  }

 private:
  Token take() {
    const Token token = tokenAt(text_, offset_, syntax_.dialect, syntax_.reading());
    offset_ += token.text.size();
    return token;
  }
  Token takeVisible() {
    const Token token = take();
    return token.kind == TokenKind::Blank ? take() : token;
  }

  void add(const Token& token) {
    switch (token.kind) {
      case TokenKind::Blank:
      case TokenKind::Comment:
        return addSpacing(token);
      case TokenKind::String:
      case TokenKind::EscapeString:
      case TokenKind::QuotedName:
      case TokenKind::DollarString:
        return addQuoted(token);
      case TokenKind::Parameter:
        return addParameter(token.text);
      case TokenKind::Reference:
        return addReference(token.text, {});
      case TokenKind::Symbol:
        // Row data further on could close it.
        if (token.unclosed && substitutionLength(text_, offset_) == 0) {
          throw Error("a string that starts with $$ is never closed");
        }
        if (!token.is('{') || !addDateEscape()) sql_ += token.text.front();
        return;
      default:
        sql_ += token.text;
    }
  }

  void addSpacing(const Token& token) {
    if (token.unclosed) throw Error("a comment that starts with /* is never closed");
    if (syntax_.keepFormat || token.text.starts_with("/*+")) {
      // Neither database knows `//`.
      const bool isSlashes = token.text.starts_with("//");
      sql_.append(isSlashes ? "--" : "").append(token.text.substr(isSlashes ? 2 : 0));
      return;
    }
    const bool breaksLine =
        token.kind == TokenKind::Blank && token.text.find_first_of("\r\n") != std::string_view::npos;
    if (sql_.size() != blankEnd_ || endsWithReference()) sql_ += ' ';
    if (breaksLine) sql_.back() = '\n';
    blankEnd_ = sql_.size();
  }

  [[nodiscard]] bool endsWithReference() const { return referenceEnd_ == sql_.size(); }

  // `{d '...'}`, `{t '...'}` or `{ts '...'}`, after its brace.
  bool addDateEscape() {
    const std::size_t start = offset_;
    const Token name = takeVisible();
    const Token literal = takeVisible();
    const std::string_view type = name.is("d") ? "DATE" : name.is("t") ? "TIME" : name.is("ts") ? "TIMESTAMP" : "";
    if (type.empty() || literal.kind != TokenKind::String || !takeVisible().is('}')) {
      offset_ = start;
      return false;
    }
    keepApartFromWord();
    if (syntax_.dialect == Dialect::Sqlite) {
      addQuoted(literal);
    } else if (literal.text.find('$') == std::string_view::npos) {
      sql_.append(type).append(" ").append(literal.text);
    } else {
      // The literal may turn out to be NULL, which only a cast takes.
      sql_ += "CAST(";
      addQuoted(literal);
      sql_.append(" AS ").append(type).append(")");
    }
    return true;
  }

  [[nodiscard]] Place placeIn(const Token& token) const {
    switch (token.kind) {
      case TokenKind::String:
        // Backslashes escape in U&'...' too.
        return {endsWithIgnoringCase(sql_, "u&") ? Place::Kind::EscapeString : Place::Kind::String, "'"};
      case TokenKind::EscapeString:
        return {Place::Kind::EscapeString, std::string(token.text.substr(0, 2))};
      case TokenKind::QuotedName:
        return {Place::Kind::QuotedName, std::string(token.text.substr(0, 1))};
      default:
        return {Place::Kind::DollarString, std::string(token.text.substr(0, dollarTagLength(token.text, 0)))};
    }
  }

  void addQuoted(const Token& token) {
    if (!syntax_.substitutes || token.unclosed || token.text.find('$') == std::string_view::npos) {
      sql_ += token.text;
      return;
    }
    Place place = placeIn(token);
    const std::size_t closing = place.kind == Place::Kind::DollarString ? place.opening.size() : 1;
    const std::string_view inner =
        token.text.substr(place.opening.size(), token.text.size() - place.opening.size() - closing);
    const bool isLiteral = place.kind == Place::Kind::String || place.kind == Place::Kind::EscapeString;
    if (isLiteral && inner.starts_with('$') && substitutionLength(inner, 0) == inner.size()) {
      place.isWholeLiteral = true;
      addReference(inner, std::move(place));
      keepApartFromNext();
      return;
    }
    sql_ += place.opening;
    addInner(inner, place);
    sql_ += token.text.substr(token.text.size() - closing);
  }

  void addInner(std::string_view inner, Place& place) {
    for (std::size_t index = 0, length = 0; index < inner.size(); index += length) {
      const std::size_t kept = keptLength(inner, index, place);
      length = kept != 0 ? kept : substitutionLength(inner, index);
      if (kept == 0 && length != 0) {
        addReference(inner.substr(index, length), place);
        continue;
      }
      length = std::max<std::size_t>(length, 1);
      if (inner[index] == '\'') place.inNestedQuotes = !place.inNestedQuotes;
      sql_ += inner.substr(index, length);
    }
  }

  // How much at `inner[index]` is known to be no reference.
  static std::size_t keptLength(std::string_view inner, std::size_t index, const Place& place) {
    if (inner[index] == '\\' && place.kind == Place::Kind::EscapeString) return 2;
    if (inner[index] != '$') return 1;
    if (place.kind != Place::Kind::DollarString) return 0;
    return index + 1 < inner.size() && isDigit(inner[index + 1]) ? 1 : dollarTagLength(inner, index);
  }

  // `written` is with its `$` or `?`.
  Expression compile(std::string_view written) {
    if (written[1] == '{') return compiler_.expression(written.substr(2, written.size() - 3));
    return (written.front() == '$' ? forReferences_ : compiler_).variable(written.substr(1));
  }

  void addReference(std::string_view written, Place place) {
    statement_.parts_.push_back(
        {Part::Kind::Reference, compile(written), sql_.size(), std::string(written), std::move(place)});
    statement_.isFixed_ = false;
    referenceEnd_ = sql_.size();
  }

  void addParameter(std::string_view written) {
    statement_.parts_.push_back(parameterOf(written));
    statement_.readsFiles_ |= statement_.parts_.back().kind != Part::Kind::Parameter;
    ++statement_.parameterCount_;
    if (syntax_.dialect == Dialect::Sqlite) {
      sql_ += '?';
    } else {
      keepApartFromWord();
      sql_ += '$' + std::to_string(statement_.parameterCount_);
    }
    keepApartFromNext();
  }

  Part parameterOf(std::string_view written) {
    static constexpr std::array<std::pair<std::string_view, Part::Kind>, 2> kFileForms{
        {{"file", Part::Kind::File}, {"textfile", Part::Kind::TextFile}}};
    const std::string_view body = written[1] == '{' ? trimmed(written.substr(2, written.size() - 3)) : "";
    for (const auto& [word, kind] : kFileForms) {
      if (body.starts_with(word) && startsOperand(body.substr(word.size()))) {
        return {kind, compiler_.expression(trimmed(body.substr(word.size())))};
      }
    }
    return {Part::Kind::Parameter, compile(written)};
  }

  // Tells `?{file name}` from an expression about a variable called `file`, such as `?{file + '.txt'}`.
  static bool startsOperand(std::string_view rest) {
    static constexpr std::array<std::string_view, 10> kOperators{"and", "or", "eq", "ne",  "lt",
                                                                 "le",  "gt", "ge", "div", "mod"};
    if (rest.empty() || isWordChar(rest.front())) return false;
    const Token next = tokenAt(trimmed(rest), 0, Dialect::Sqlite, Reading::Verbatim);
    if (next.kind == TokenKind::Word) return std::ranges::find(kOperators, next.text) == kOperators.end();
    return next.text.starts_with('\'') || next.text.starts_with('"') || next.is('(');
  }

  void keepApartFromWord() {
    if (endsWithReference() || sql_.ends_with('$') || (!sql_.empty() && isWordChar(sql_.back()))) sql_ += ' ';
  }
  void keepApartFromNext() {
    if (offset_ < text_.size() && (isWordChar(text_[offset_]) || text_[offset_] == '$')) sql_ += ' ';
  }

  SqlStatement& statement_;
  Compiler& compiler_;
  Compiler& forReferences_;
  const Syntax& syntax_;
  const std::string_view text_;
  std::string& sql_;
  std::size_t offset_ = 0;
  std::size_t blankEnd_ = std::string::npos;
  std::size_t referenceEnd_ = std::string::npos;
};

SqlStatement::SqlStatement(const Piece& piece, StatementOrigin origin, const StatementContext& context,
                           Compiler& compiler, Compiler& forReferences)
    : context_(context), origin_(std::move(origin)) {
  (piece.isFinished ? fixedSql_ : source_) = piece.text;
  if (piece.isFinished) return;
  try {
    Builder(*this, compiler, forReferences).build();
  } catch (const Error& error) {
    compileError_ = error.diagnostic();
  }
}

SqlStatement::~SqlStatement() = default;

void SqlStatement::render(const Scope& scope, Payload& payload) const {
  try {
    if (compileError_) throw Error(*compileError_);
    const std::size_t first = payload.values.size();
    renderParts(scope, payload);
    if (parameterCount_ != 0) context_.encode(context_, scope, payload, first);
  } catch (Error& error) {
    error.diagnostic().statement = source();
    error.diagnostic().statementOrigin = origin_.text();
    throw;
  }
}

void SqlStatement::renderParts(const Scope& scope, Payload& payload) const {
  Buffer& sql = payload.bytes;
  const std::size_t start = sql.size();
  if (!isFixed_) sql.append(std::string_view("\0\0\0\0", kLengthBytes));
  std::size_t copied = 0;
  for (const Part& part : parts_) {
    if (part.kind == Part::Kind::Parameter) {
      payload.values.emplace_back(BoundValue{part.expression, scope});
    } else if (part.kind == Part::Kind::Reference) {
      sql.append(std::string_view(fixedSql_).substr(copied, part.offset - copied));
      copied = part.offset;
      pasteReference(part, scope, sql);
    } else {
      payload.values.push_back(fileContent(part, scope));
    }
  }
  if (isFixed_) return;
  sql.append(std::string_view(fixedSql_).substr(copied));
  const auto length = static_cast<std::uint32_t>(sql.size() - start - kLengthBytes);
  std::memcpy(sql.data() + start, &length, kLengthBytes);
  sql.append('\0');
}

void SqlStatement::pasteReference(const Part& part, const Scope& scope, Buffer& sql) const {
  if (paste(sql, part.expression, part.written, part.place, context_.syntax, scope)) return;
  const bool passesForParameter = context_.syntax.dialect == Dialect::PostgreSql && parameterCount_ != 0 &&
                                  part.place.kind == Place::Kind::Bare && isDigit(part.written[1]);
  if (passesForParameter) throw Error(part.written + " names no column of an enclosing query");
}

Value SqlStatement::fileContent(const Part& part, const Scope& scope) const {
  const Value name = part.expression.evaluate(scope).value;
  if (name.isNull()) throw Error("the file name " + inQuotes(part.expression.text()) + " is null");
  const std::string path = resolveFileUrl(textOf(name, scope.zone()), context_.jobFolder);
  RunContext& run = *context_.run;
  if (part.kind == Part::Kind::File) return Value::bytes(readWholeFile(path, &run.files(), run));
  TextFile file(path, Encoding(), &run.files());
  Buffer text;
  while (file.readMore(text, run)) run.checkpoint();
  return Value::text(text.view());
}

void SqlStatement::describe(Error& error, const Effect& effect) const {
  const std::string_view text = trimmed(sql(effect));
  std::string& shown = error.diagnostic().statement;
  shown.clear();
  for (std::size_t offset = 0; offset < text.size();) {
    const Token token = tokenAt(text, offset, context_.syntax.dialect, Reading::Finished);
    const bool isOurs = context_.syntax.dialect == Dialect::PostgreSql && parameterCount_ != 0;
    shown += isOurs && token.kind == TokenKind::Parameter ? "?" : token.text;
    offset += token.text.size();
  }
  error.diagnostic().statementOrigin = origin_.text();
}

}  // namespace scriptella::sql
