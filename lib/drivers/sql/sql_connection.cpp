#include "drivers/sql/sql_connection.hpp"

#include <algorithm>
#include <limits>

#include "drivers/sql/analysis.hpp"
#include "drivers/sql/splitter.hpp"
#include "io/line_count.hpp"

namespace scriptella::sql {
namespace {

// Finds the origins of rising offsets, reading the text only once.
class OriginFinder {
 public:
  explicit OriginFinder(const SourceText& source) : source_(source) {}

  StatementOrigin at(std::size_t offset) {
    for (; next_ < source_.origins.size() && source_.origins[next_].offset <= offset; ++next_) {
      current_ = source_.origins[next_];
      file_ = std::make_shared<std::string>(current_.file);
    }
    if (current_.file.empty()) return {};
    current_.line += countLineFeeds(std::string_view(source_.text).substr(current_.offset, offset - current_.offset));
    current_.offset = offset;
    return {file_, current_.line};
  }

 private:
  const SourceText& source_;
  SourceText::Origin current_;
  std::shared_ptr<const std::string> file_;
  std::size_t next_ = 0;
};

Error statementTooLong(const SourceText& source, const Options& options) {
  const auto start = std::ranges::find_if_not(source.text, isBlank) - source.text.begin();
  return Error("the statement at " + source.originOf(static_cast<std::size_t>(start)) +
               " is longer than statement.maxSize=" + std::to_string(options.mostStatementBytes) +
               " bytes; perhaps a quote or a comment never closes");
}

}  // namespace

class SqlConnection::Query final : public PreparedQuery {
 public:
  Query(SqlConnection& connection, std::vector<std::unique_ptr<Statement>> statements)
      : connection_(connection), statements_(std::move(statements)), isDebugging_(connection.run().isDebugging()) {}

  void run(const Scope& scope, RowConsumer& rows, Tally& tally) override {
    for (const auto& statement : statements_) {
      if (isDebugging_) connection_.run().debug(statement->source());
      payload_.bytes.clear();
      payload_.values.clear();
      statement->render(scope, payload_);
      Effect effect = effectOf(*statement, payload_.bytes.size(), payload_.values.size());
      effect.firstByte = payload_.bytes.data();
      effect.firstValue = payload_.values.data();
      if (isBlank(effect)) continue;
      tally.affectedRows += connection_.runQuery(effect, rows);
      ++tally.statements;
    }
  }

 private:
  [[nodiscard]] bool isBlank(const Effect& effect) const {
    const SqlStatement& statement = SqlStatement::of(effect);
    return !statement.isFixed() && Lexer(statement.sql(effect), connection_.options_.syntax.dialect).atEnd();
  }

  SqlConnection& connection_;
  const std::vector<std::unique_ptr<Statement>> statements_;
  const bool isDebugging_;
  Payload payload_;
};

// Runs the statements of a streamed script as they come. Those that need no rendering wait to form a run.
class SqlConnection::StreamRunner {
 public:
  StreamRunner(SqlConnection& connection, const ScriptCall& call)
      : connection_(connection),
        call_(call),
        gathers_(connection.batching().mode == Batching::Mode::Runs && !connection.run().isDebugging()) {}

  void add(std::unique_ptr<SqlStatement> statement) {
    if (gathers_ && statement->isConstant()) {
      waiting_.push_back(std::move(statement));
      return;
    }
    flush();
    connection_.runStatement(*statement, call_);
  }

  void flush() {
    if (waiting_.empty()) return;
    std::vector<Effect> effects;
    std::vector<const Effect*> run;
    effects.reserve(waiting_.size());
    run.reserve(waiting_.size());
    for (const auto& statement : waiting_) run.push_back(&effects.emplace_back(effectOf(*statement, 0, 0)));
    const Applied applied = connection_.apply(run, call_.recoverable);
    call_.tally.statements += applied.count;
    call_.tally.affectedRows += applied.affectedRows;
    if (applied.error) throw Error(*applied.error);
    if (applied.count < run.size()) throw Cancelled();
    waiting_.clear();
  }

 private:
  SqlConnection& connection_;
  const ScriptCall& call_;
  const bool gathers_;
  std::vector<std::unique_ptr<SqlStatement>> waiting_;
};

SqlConnection::SqlConnection(const ConnectionConfig& config, Dialect dialect, StatementContext::Encoder encode)
    : CompiledConnection(config),
      options_(config, dialect),
      context_{options_.syntax, encode, config.jobFolder, config.run},
      dryRun_(config.dryRun) {}

std::vector<std::unique_ptr<Statement>> SqlConnection::compile(const SourceText& source, Compiler& compiler) const {
  std::vector<std::unique_ptr<Statement>> statements;
  OriginFinder origins(source);
  std::size_t offset = 0;
  while (const auto piece = nextStatement(source.text, offset, options_.syntax, true)) {
    statements.push_back(
        std::make_unique<SqlStatement>(*piece, origins.at(piece->offset), context_, compiler, compiler));
  }
  return statements;
}

std::unique_ptr<PreparedScript> SqlConnection::prepareScript(const SourceText& source, Compiler& compiler) {
  auto script = std::make_unique<PreparedScript>();
  script->statements = compile(source, compiler);
  script->rendersAhead = std::ranges::none_of(
      script->statements, [](const auto& statement) { return static_cast<SqlStatement&>(*statement).readsFiles(); });
  return script;
}

std::unique_ptr<PreparedQuery> SqlConnection::prepareQuery(const SourceText& source, Compiler& compiler) {
  return std::make_unique<Query>(*this, compile(source, compiler));
}

void SqlConnection::runStream(SourceText start, SourceStream& rest, Compiler& compiler, const ScriptCall& call) {
  runStreamUntil([](const Piece& /*piece*/) { return false; }, start, rest, compiler, call);
}

std::optional<std::size_t> SqlConnection::runStreamUntil(bool (*stopsAt)(const Piece&), SourceText& source,
                                                         SourceStream& rest, Compiler& compiler,
                                                         const ScriptCall& call) {
  StreamRunner runner(*this, call);
  for (bool isWhole = false;;) {
    // A compiler remembers names, and in a dump every price and password hash is one: `$5.00`, `$2a$10$N9qo`.
    Compiler forReferences(run().functions());
    OriginFinder origins(source);
    std::size_t offset = 0;
    while (const auto piece = nextStatement(source.text, offset, options_.syntax, isWhole)) {
      if (stopsAt(*piece)) {
        runner.flush();
        source.dropFront(piece->offset);
        return offset - piece->offset;
      }
      runner.add(std::make_unique<SqlStatement>(*piece, origins.at(piece->offset), context_, compiler, forReferences));
    }
    runner.flush();
    if (isWhole) return std::nullopt;
    source.dropFront(offset);
    const std::size_t left = source.text.size();
    const std::uint64_t most = options_.mostStatementBytes;
    if (left > kLookahead && left - kLookahead > most) throw statementTooLong(source, options_);
    // What is left is scanned again, so doubling it keeps the time linear in a very long statement.
    const std::size_t wanted = left + std::max<std::uint64_t>(std::min(left, most - std::min(left, most)), kBlockBytes);
    while (!isWhole && source.text.size() < wanted) {
      run().checkpoint();
      isWhole = !rest.readMore(source);
    }
  }
}

std::uint64_t SqlConnection::statementsUntilCommit() const noexcept {
  if (options_.autocommitSize == 0) return std::numeric_limits<std::uint64_t>::max();
  return options_.autocommitSize - sinceCommit_;
}

bool SqlConnection::countTowardsCommit(std::uint64_t statements) noexcept {
  if (options_.autocommitSize == 0) return false;
  sinceCommit_ += statements;
  if (sinceCommit_ < options_.autocommitSize) return false;
  sinceCommit_ = 0;
  return true;
}

std::vector<std::string> sqlErrorTypes(std::string driverType, bool violatesConstraint) {
  std::vector<std::string> types{std::move(driverType), "java.sql.SQLException", "scriptella.jdbc.JdbcException"};
  if (violatesConstraint) types.emplace_back("java.sql.SQLIntegrityConstraintViolationException");
  return types;
}

}  // namespace scriptella::sql
