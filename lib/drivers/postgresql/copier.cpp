#include "drivers/postgresql/copier.hpp"

#include <charconv>

#include "drivers/postgresql/copy_binary.hpp"
#include "drivers/postgresql/copy_text.hpp"
#include "drivers/postgresql/errors.hpp"
#include "drivers/postgresql/pipeline.hpp"

namespace scriptella::postgresql {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{32} << 10;
// COPY gains nothing for a row with a larger value, and would hold more copies of it.
constexpr std::size_t kLargestCopied = std::size_t{1} << 20;

// From the context `COPY t, line 7, column a: "x"`. A server that speaks another language gives 0.
std::size_t lineOf(const PGresult* error, const std::string& table) {
  const std::string context = "\n" + std::string(fieldOf(error, PG_DIAG_CONTEXT));
  const std::string opening = "\nCOPY " + table + ", line ";
  std::size_t line = 0;
  if (const std::size_t start = context.find(opening); start != std::string::npos) {
    std::from_chars(context.data() + start + opening.size(), context.data() + context.size(), line);
  }
  return line;
}

bool isTooLarge(const Value& value) noexcept {
  return (value.isText() || value.kind() == Kind::Bytes) && value.chars().size() > kLargestCopied;
}

}  // namespace

Copier::Attempt Copier::copy(CopyPlan& plan, Effects effects) {
  std::size_t encoded = encodeFirstChunk(plan, effects);
  if (encoded == 0 && plan.triesBinary) {
    plan.triesBinary = false;
    encoded = encodeFirstChunk(plan, effects);
  }
  if (encoded == 0) return {};
  const std::string statements =
      std::string(kSetGuard) + ";" + plan.statement + (plan.triesBinary ? " (FORMAT binary);" : ";") + kReleaseGuard;
  session_.require(PQsendQuery(session_.get(), statements.c_str()));
  Attempt attempt{encoded};
  while (const Result result = session_.next()) {
    if (PQresultStatus(result.get()) == PGRES_COPY_IN) attempt.rows = stream(plan, effects, encoded);
    if (PQresultStatus(result.get()) != PGRES_FATAL_ERROR) continue;
    attempt.error = errorOf(result.get());
    if (attempt.error->isFatal()) throw Error(*attempt.error);
    attempt.line = lineOf(result.get(), plan.table);
  }
  if (attempt.error) session_.runOwn(kUndoToGuard);
  if (attempt.line > attempt.rows) attempt.line = 0;
  return attempt;
}

// Gives 0 unless the rows are worth a COPY.
std::size_t Copier::encodeFirstChunk(const CopyPlan& plan, Effects effects) {
  chunk_.clear();
  if (plan.triesBinary) appendBinaryHeader(chunk_);
  const std::size_t count = encode(plan, effects);
  return count >= kFewestCopied || chunk_.size() >= kChunkBytes ? count : 0;
}

std::size_t Copier::stream(const CopyPlan& plan, Effects effects, std::size_t encoded) {
  while (chunk_.size() >= kChunkBytes) {
    sendChunk();
    encoded += encode(plan, effects.subspan(encoded));
  }
  if (plan.triesBinary) appendBinaryTrailer(chunk_);
  sendChunk();
  session_.require(PQputCopyEnd(session_.get(), nullptr));
  return encoded;
}

void Copier::sendChunk() {
  if (chunk_.empty()) return;
  session_.require(PQputCopyData(session_.get(), chunk_.data(), static_cast<int>(chunk_.size())));
  chunk_.clear();
  session_.flush();
}

std::size_t Copier::encode(const CopyPlan& plan, Effects effects) {
  std::size_t count = 0;
  for (; count < effects.size() && chunk_.size() < kChunkBytes; ++count) {
    const std::size_t rowStart = chunk_.size();
    if (encodeRow(plan, effects[count]->values())) continue;
    chunk_.truncate(rowStart);
    break;
  }
  return count;
}

bool Copier::encodeRow(const CopyPlan& plan, std::span<const Value> parameters) {
  if (plan.triesBinary) appendBinaryRowStart(chunk_, plan.columns.size());
  for (const CopyPlan::Column& column : plan.columns) {
    const Value& value = column.parameter ? parameters[*column.parameter] : column.constant;
    if (isTooLarge(value) || (!value.isText() && !fillsAsText(value, column.type.base))) return false;
    if (plan.triesBinary) {
      if (!appendBinaryField(chunk_, value, column.type, zone_, scratch_)) return false;
      continue;
    }
    if (value.isNull()) {
      chunk_.append(kCopyNull);
    } else if (!appendCopyField(chunk_, spell(value, column.type, zone_, scratch_))) {
      return false;
    }
    chunk_.append(&column == &plan.columns.back() ? '\n' : '\t');
  }
  return true;
}

}  // namespace scriptella::postgresql
