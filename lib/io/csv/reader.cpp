#include "io/csv/reader.hpp"

#include <algorithm>
#include <array>

#include "io/byte_scan.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

using Fault = CsvRecord::Fault;
using Status = ParsedRecord::Status;

// A piece ends after this many fields, counting those that short records lack.
constexpr std::size_t kMostFieldsPerPiece = std::size_t{64} << 10;

// The comma, and the separators that a file may have in its place.
constexpr std::string_view kUsualSeparators = ",;\t|";
using SeparatorCounts = std::array<std::size_t, kUsualSeparators.size()>;

// Where the quoted part that opens at `text[at]` ends.
std::size_t afterQuotedPart(std::string_view text, std::size_t at, const CsvDialect& dialect) {
  for (at += dialect.quote.size(); at < text.size(); ++at) {
    if (text.substr(at).starts_with(dialect.quote)) return at + dialect.quote.size();
    if (!dialect.escape.empty() && text.substr(at).starts_with(dialect.escape)) at += dialect.escape.size();
  }
  return text.size();
}

// Counts outside quotes in the first record of `text`, where a quote may open after any of the usual separators.
SeparatorCounts countSeparators(std::string_view text, const CsvDialect& dialect) {
  SeparatorCounts counts{};
  bool mayOpen = true;
  for (std::size_t at = 0; at < text.size() && !isLineBreak(text[at]);) {
    if (mayOpen && !dialect.quote.empty() && text.substr(at).starts_with(dialect.quote)) {
      at = afterQuotedPart(text, at, dialect);
      continue;
    }
    if (text[at] == ' ' || text[at] == '\t') {
      const std::string_view blanks = text.substr(at, text.find_first_not_of(" \t", at) - at);
      const auto tabs = static_cast<std::size_t>(std::count(blanks.begin(), blanks.end(), '\t'));
      const bool nextToComma = text.substr(0, at).ends_with(',') || text.substr(at + blanks.size()).starts_with(',');
      if (!nextToComma) counts[kUsualSeparators.find('\t')] += tabs;
      mayOpen = mayOpen || tabs > 0;
      at += blanks.size();
      continue;
    }
    const std::size_t kind = kUsualSeparators.find(text[at]);
    if (kind != std::string_view::npos) ++counts[kind];
    mayOpen = kind != std::string_view::npos;
    ++at;
  }
  return counts;
}

bool hasTextBeyond(std::span<const Value> fields, std::size_t width) {
  const auto hasText = [](const Value& field) { return !trimmed(field.chars()).empty(); };
  return fields.size() > width &&
         std::any_of(fields.begin() + static_cast<std::ptrdiff_t>(width), fields.end(), hasText);
}

}  // namespace

std::string causeOf(const CsvRecord& record, std::size_t width) {
  if (record.fault == Fault::OpenQuote) return "a quote opens a field and never closes";
  if (record.fault == Fault::TextAfterQuote) {
    return "text follows a field's closing quote; a quote inside quotes must be doubled, unless 'escape' or 'quote' "
           "says otherwise";
  }
  return "the record has " + std::to_string(record.fieldCount) + " fields, but the header has " +
         std::to_string(width) +
         "; a value that holds the separator needs quotes, and a title above the header needs skip_lines";
}

CsvReader::CsvReader(Input& input, const CsvReadOptions& options)
    : input_(input),
      options_(options),
      window_(input, options.mostRecordBytes),
      parser_(options.dialect, options.trim),
      separatorIsKnown_(options.separatorIsSet) {}

bool CsvReader::read(Buffer& text, Arena& arena, CsvPiece& piece, Waiter& waiter) {
  const RecordWindow::Result result = window_.next(text, waiter, [&](std::string_view all, bool endsInput) {
    piece.records.clear();
    piece.fields.clear();
    std::string_view rest = all;
    if (stage_ == Stage::SepLine) takeSepLine(rest, endsInput);
    if (stage_ == Stage::SkippedLines) takeSkippedLines(rest, endsInput);
    if (stage_ == Stage::Header) takeHeader(rest, endsInput, arena, piece);
    if (stage_ == Stage::Records) takeRecords(rest, endsInput, arena, piece);
    return all.size() - rest.size();
  });
  if (result == RecordWindow::Result::RecordTooLong) {
    fail(line_, "the record is longer than max_record_size=" + std::to_string(options_.mostRecordBytes) + " bytes" +
                    (insideQuotes_ ? "; perhaps a quote opens a field and never closes" : ""));
  }
  return result == RecordWindow::Result::Piece;
}

void CsvReader::takeSepLine(std::string_view& rest, bool endsInput) {
  std::string_view after = rest;
  const std::optional<std::string_view> first = takeLine(after, endsInput);
  if (!first) return;
  stage_ = Stage::SkippedLines;
  const std::optional<std::string_view> separator = separatorOfSepLine(*first);
  if (!separator) return;
  if (!std::exchange(separatorIsKnown_, true)) {
    CsvDialect dialect = options_.dialect;
    dialect.separator = *separator;
    if (*separator == dialect.quote || *separator == dialect.escape)
      fail(1, "sep= names the quote or escape character");
    parser_ = CsvParser(std::move(dialect), options_.trim);
  }
  rest = after;
  ++line_;
}

void CsvReader::takeSkippedLines(std::string_view& rest, bool endsInput) {
  while (line_ <= options_.skipLines && takeLine(rest, endsInput)) ++line_;
  if (line_ > options_.skipLines) stage_ = Stage::Header;
}

// Looks at the first two records, and takes the header only when it has seen both.
void CsvReader::takeHeader(std::string_view& rest, bool endsInput, Arena& arena, CsvPiece& piece) {
  if (!takeRecord(rest, endsInput, arena, piece)) return;
  const CsvRecord first = piece.records.front();
  const std::string_view fromFirst(first.text.data(), rest.data() + rest.size());
  if (!separatorIsKnown_) checkSeparator(first);
  const std::string_view afterFirst = rest;
  const std::uint64_t lineAfterFirst = line_;
  const bool known = !options_.headers || takeRecord(rest, endsInput, arena, piece) || endsInput;
  if (known) {
    nameColumns(piece);
    stage_ = Stage::Records;
  }
  const bool takesFirst = known && options_.headers;
  rest = takesFirst ? afterFirst : fromFirst;
  line_ = takesFirst ? lineAfterFirst : first.line;
  piece.records.clear();
  piece.fields.clear();
}

void CsvReader::checkSeparator(const CsvRecord& first) const {
  const SeparatorCounts counts = countSeparators(first.text, options_.dialect);
  const auto* const most = std::max_element(counts.begin() + 1, counts.end());
  const std::size_t commas = counts.front();
  if (*most == 0 || *most < commas || (*most == commas && !options_.headers)) return;
  const char other = kUsualSeparators[static_cast<std::size_t>(most - counts.begin())];
  const std::string spelling = other == '\t' ? "\\t" : std::string(1, other);
  const std::string setting = options_.separatorProperty + "=";
  fail(first.line, "the fields seem to be separated by '" + spelling + "'; set " + setting + spelling + ", or " +
                       setting + ", if the commas are right");
}

void CsvReader::nameColumns(CsvPiece& piece) {
  const CsvRecord& first = piece.records.front();
  header_.isNumbered = !options_.headers;
  if (header_.isNumbered) {
    for (std::size_t number = 1; number <= first.fieldCount; ++number) header_.names.push_back(std::to_string(number));
    return;
  }
  if (!isValidUtf8(first.text)) fail(first.line, options_.encoding.invalidBytesMessage());
  if (first.text.find('\0') != std::string_view::npos) {
    fail(first.line, "the header holds a zero byte; if the file is UTF-16, set encoding=UTF-16LE or UTF-16BE");
  }
  if (first.fault != Fault::None) {
    fail(first.line + countLineBreaks(first.text.substr(0, first.faultOffset)), causeOf(first, 0));
  }
  header_.fieldCount = first.fieldCount;
  for (const Value& field : piece.fieldsOf(first)) header_.names.emplace_back(trimmed(field.chars()));
  while (!header_.names.empty() && header_.names.back().empty()) header_.names.pop_back();
  if (piece.records.size() < 2) return;
  for (const Value& field : piece.fieldsOf(piece.records.back())) header_.nextRecord.emplace_back(field.chars());
  header_.nextLine = piece.records.back().line;
}

void CsvReader::takeRecords(std::string_view& rest, bool endsInput, Arena& arena, CsvPiece& piece) {
  const std::size_t width = header_.names.size();
  const std::size_t most = std::clamp<std::size_t>(kMostFieldsPerPiece / (width + 1), 1, kMostRecordsPerPiece);
  while (piece.records.size() < most && takeRecord(rest, endsInput, arena, piece)) {
    CsvRecord& record = piece.records.back();
    if (record.fieldCount == width) continue;
    if (options_.headers && hasTextBeyond(piece.fieldsOf(record), width)) record.fault = Fault::TooWide;
    if (piece.fields.size() >= kMostFieldsPerPiece) break;
  }
}

bool CsvReader::takeRecord(std::string_view& rest, bool endsInput, Arena& arena, CsvPiece& piece) {
  const auto firstField = static_cast<std::uint32_t>(piece.fields.size());
  while (!rest.empty()) {
    const ParsedRecord parsed = parser_.parse(rest, endsInput, piece.fields, arena);
    if (parsed.status == Status::Incomplete) {
      insideQuotes_ = parsed.openedAt != nullptr;
      return false;
    }
    const std::string_view text(rest.data(), parsed.end);
    const std::uint64_t line = line_;
    line_ += 1 + (parsed.spansLines ? countLineBreaks(text) : 0);
    rest = {parsed.next, rest.data() + rest.size()};
    if (parsed.status == Status::BlankLine) continue;
    CsvRecord& record = piece.records.emplace_back();
    record.text = text;
    record.line = line;
    record.firstField = firstField;
    record.fieldCount = static_cast<std::uint32_t>(piece.fields.size()) - firstField;
    if (parsed.status == Status::Record) return true;
    record.fault = parsed.status == Status::OpenQuote ? Fault::OpenQuote : Fault::TextAfterQuote;
    record.faultOffset = static_cast<std::uint32_t>(parsed.openedAt - text.data());
    return true;
  }
  return false;
}

void CsvReader::fail(std::uint64_t line, const std::string& cause) const {
  throw Error(placeIn(input_, line) + ": " + cause);
}

CsvHeader readCsvHeader(Input& input, const CsvReadOptions& options, Waiter& waiter) {
  CsvReader reader(input, options);
  Buffer text;
  Arena arena;
  CsvPiece piece;
  while (!reader.hasHeader() && reader.read(text, arena, piece, waiter)) arena.reset();
  return reader.header();
}

}  // namespace scriptella
