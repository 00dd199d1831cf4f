// Reading and writing CSV.
#include <sys/mman.h>
#include <unistd.h>

#include <array>

#include "fuzz/fuzz.hpp"
#include "io/byte_source.hpp"
#include "io/csv/reader.hpp"
#include "io/csv/writer.hpp"
#include "value/utf8.hpp"

namespace scriptella::fuzz {
namespace {

// How much RecordWindow reads at first.
constexpr std::size_t kFirstPieceBytes = std::size_t{256} << 10;

std::string listed(std::span<const Value> fields) {
  std::string text;
  for (const Value& field : fields) {
    text += field.isNull() ? "0:" : std::to_string(field.chars().size()) + ":" + std::string(field.chars());
  }
  return text;
}

void requireWritesBack(std::span<const Value> fields, const CsvDialect& dialect) {
  for (const CsvQuoting quoting : {CsvQuoting::All, CsvQuoting::WhenNeeded}) {
    const auto line = unlessRefused([&] {
      Buffer out;
      CsvWriter(dialect, quoting).appendRecord(out, fields);
      return out.str() + "\n";
    });
    if (!line) continue;
    Arena arena;
    std::vector<Value> again;
    CsvParser(dialect, !dialect.quote.empty()).parse(*line, true, again, arena);
    requireSame(listed(fields), listed(again), "written CSV reads back");
  }
}

// Reads a first line of `lineBytes`, which is skipped, and then `text`. Gives the records, and the error if any.
std::string recordsOf(std::size_t lineBytes, std::string_view text, const CsvReadOptions& options) {
  static const int kLongLine = [] {
    const int file = memfd_create("line", 0);
    const std::string line(kFirstPieceBytes, 'x');
    require(write(file, line.data(), line.size()) == std::ssize(line), "the long line is written");
    return file;
  }();
  const auto snapshot = std::make_shared<Snapshot>();
  snapshot->file = Descriptor(dup(kLongLine));
  snapshot->size = lineBytes - 1;
  snapshot->tail = "\n" + std::string(text);
  Input input({"in.csv", snapshot}, {});
  CsvReader reader(input, options);
  std::string records;
  Buffer bytes;
  Arena arena;
  Budget budget;
  try {
    for (CsvPiece piece; reader.read(bytes, arena, piece, budget);) {
      for (const CsvRecord& record : piece.records) {
        const bool isGood = record.fault == CsvRecord::Fault::None;
        records += std::to_string(record.line) + " " + std::string(record.text) + " " +
                   (isGood ? listed(piece.fieldsOf(record)) : causeOf(record, reader.header().names.size())) + "\n";
        if (isGood && isValidUtf8(record.text)) requireWritesBack(piece.fieldsOf(record), options.dialect);
      }
    }
  } catch (const Error& error) {
    requireUtf8(error.what());
    return records + error.what();
  }
  for (const std::string& name : reader.header().names) records += name + "\n";
  return records;
}

}  // namespace

void csv(std::string_view input) {
  static const std::array<CsvDialect, 6> kDialects{
      {{}, {";", "'", "\\"}, {"\t", "", ""}, {"|", "", "\\"}, {"\xC2\xA7", "\xC2\xAB", "\xE2\x82\xAC"}, {" "}}};
  CsvReadOptions options{.dialect = kDialects[takeChoice(input, kDialects.size())], .skipLines = 1};
  const unsigned flags = takeChoice(input, 8);
  options.separatorIsSet = (flags & 1) != 0;
  options.trim = (flags & 2) == 0;
  options.headers = (flags & 4) == 0;
  const std::size_t cut = takeChoice(input, 128) % (input.size() + 1);
  const std::string whole = recordsOf(20, input, options);
  requireSame(whole, recordsOf(kFirstPieceBytes - cut, input, options), "records do not depend on where pieces end");
}

}  // namespace scriptella::fuzz
