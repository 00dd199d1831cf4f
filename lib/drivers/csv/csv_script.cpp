#include "drivers/csv/csv_script.hpp"

#include "driver/lines/output_template.hpp"
#include "drivers/csv/template_fields.hpp"
#include "value/arithmetic.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

// Puts an apostrophe before the text from `start` on, if a spreadsheet would run it as a formula.
void disarmFormula(Buffer& out, std::size_t start) {
  constexpr std::string_view kFormulaStarts = "=+-@\t\r";
  const std::string_view text = out.view().substr(start);
  if (text.empty() || kFormulaStarts.find(text.front()) == std::string_view::npos || isNumericText(text)) return;
  out.append('\'');
  std::memmove(out.data() + start + 1, out.data() + start, text.size());
  out.data()[start] = '\'';
}

class RecordStatement final : public Statement {
 public:
  RecordStatement(std::string_view line, Compiler& compiler, const CsvOutput& output)
      : source_(trimmed(line)), output_(output) {
    const LineSettings& settings = output.connection.settings();
    for (const std::string& field : templateFieldsOf(line, settings.trim)) {
      fields_.emplace_back(field, compiler, settings.formats);
    }
  }

  void render(const Scope& scope, Payload& payload) const override {
    Buffer& out = payload.bytes;
    const std::size_t start = out.size();
    const std::size_t count = fields_.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0) output_.writer.appendSeparator(out);
      appendField(out, fields_[i], scope, CsvWriter::placeOf(i, count));
    }
    output_.connection.endLine(out, start);
  }

  [[nodiscard]] std::string_view source() const override { return source_; }

 private:
  void appendField(Buffer& out, const OutputTemplate& field, const Scope& scope, CsvWriter::Place place) const {
    const std::size_t start = out.size();
    const Kind kind = field.append(out, scope);
    // A null stays bare, so that it differs from the empty string.
    if (kind == Kind::Null && out.size() == start && place != CsvWriter::Place::Only) return;
    const bool isNumber = kind >= Kind::Integer && kind <= Kind::Decimal;
    if (output_.disarmsFormulas && !isNumber) disarmFormula(out, start);
    output_.writer.finishField(out, start, place);
  }

  const std::string source_;
  const CsvOutput& output_;
  std::vector<OutputTemplate> fields_;
};

}  // namespace

std::unique_ptr<PreparedScript> prepareCsvScript(std::string_view text, Compiler& compiler, const CsvOutput& output) {
  auto script = std::make_unique<PreparedScript>();
  for (const std::string_view line : linesOf(text)) {
    if (!trimmed(line).empty()) script->statements.push_back(std::make_unique<RecordStatement>(line, compiler, output));
  }
  return script;
}

}  // namespace scriptella
