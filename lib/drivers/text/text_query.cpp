#include "drivers/text/text_query.hpp"

#include <algorithm>

#include "driver/lines/line_block.hpp"
#include "driver/lines/regex_template.hpp"
#include "io/byte_scan.hpp"
#include "io/record_window.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

constexpr std::string_view kGroupPrefix = "column";

// A group is both `column1` and `1`. If formats may tell the two apart, each has a slot of its own.
class GroupColumns final : public Columns {
 public:
  GroupColumns(std::size_t groups, const Formats& formats)
      : Columns(namesOf(groups, slotsPerGroupWith(formats))), slotsPerGroup_(slotsPerGroupWith(formats)) {
    for (const std::string& name : names()) formats_.push_back(&formats.of(name));
  }

  [[nodiscard]] int slotOf(std::string_view name) const override {
    const int slot = Columns::slotOf(name);
    return slot != kNoSlot || name.empty() || !isDigit(name.front())
               ? slot
               : Columns::slotOf(std::string(kGroupPrefix).append(name));
  }

  [[nodiscard]] std::size_t groups() const { return names().size() / slotsPerGroup_; }
  [[nodiscard]] std::size_t slotsPerGroup() const { return slotsPerGroup_; }
  [[nodiscard]] const Format& formatAt(std::size_t slot) const { return *formats_[slot]; }

 private:
  static std::size_t slotsPerGroupWith(const Formats& formats) { return formats.named().empty() ? 1 : 2; }

  static std::vector<std::string> namesOf(std::size_t groups, std::size_t slotsPerGroup) {
    std::vector<std::string> names;
    for (std::size_t group = 0; group < groups; ++group) {
      names.push_back(std::string(kGroupPrefix) + std::to_string(group));
      if (slotsPerGroup == 2) names.push_back(std::to_string(group));
    }
    return names;
  }

  const std::size_t slotsPerGroup_;
  std::vector<const Format*> formats_;
};

// What one run of a query looks for.
struct Search {
  std::vector<Regex> regexes;
  bool takesEveryLine = true;
  std::shared_ptr<const GroupColumns> columns;
};

class TextBlock final : public LineBlock {
 public:
  TextBlock(LineConnection& connection, const TimeZone& zone, const Search& search)
      : LineBlock(connection, zone), search_(search), trim_(connection.settings().trim) {
    columns = search.columns;
  }

  void decode() override {
    if (lines.empty()) return;
    startDecoding({lines.front().data(), lines.back().data() + lines.back().size()});
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Place line{lines[i], firstLine + i};
      if (!isInShare(i) || !checkBytes(line)) continue;
      try {
        searchLine(trim_ ? trimmed(line.text) : line.text, line.line);
      } catch (const Error& error) {
        return addFault(line, 0, error.what(), false);
      }
    }
  }

  [[nodiscard]] std::size_t inputCapacity() const override {
    return ownCapacity() + lines.capacity() * sizeof(std::string_view);
  }

  std::vector<std::string_view> lines;
  std::uint64_t firstLine = 0;

 private:
  void searchLine(std::string_view line, std::uint64_t number) {
    if (search_.takesEveryLine) {
      groups_.assign(1, line);
      addGroups(number);
    }
    for (const Regex& regex : search_.regexes) {
      if (regex.find(line, groups_)) addGroups(number);
    }
  }

  void addGroups(std::uint64_t line) {
    const GroupColumns& layout = *search_.columns;
    auto* const values = arena.allocate<Value>(groups_.size() * layout.slotsPerGroup());
    std::size_t slot = 0;
    for (const std::optional<std::string_view>& group : groups_) {
      const Value field = group ? Value::textView(*group) : Value();
      for (const std::size_t end = slot + layout.slotsPerGroup(); slot < end; ++slot) {
        const Format& format = layout.formatAt(slot);
        new (values + slot) Value(format.readsPlainly() ? field : parsed(field, format, layout.names()[slot], line));
      }
    }
    addRow(values, slot, line);
  }

  const Search& search_;
  const bool trim_;
  Regex::Groups groups_;
};

class TextSource final : public LineSource {
 public:
  TextSource(LineConnection& connection, const TimeZone& zone, const Search& search)
      : LineSource(connection.inputs()), connection_(connection), zone_(zone), search_(search) {}

  [[nodiscard]] std::unique_ptr<Block> makeBlock() override {
    return std::make_unique<TextBlock>(connection_, zone_, search_);
  }

 private:
  void startFile(Input& input) override {
    window_ = std::make_unique<RecordWindow>(input, connection_.settings().mostRecordBytes);
    input_ = &input;
    line_ = 1;
  }

  std::optional<std::size_t> fillFromFile(LineBlock& target, Waiter& waiter) override {
    auto& block = static_cast<TextBlock&>(target);
    const auto result = window_->next(block.text, waiter, [&](std::string_view text, bool endsInput) {
      return text.size() - takeLines(text, endsInput, block).size();
    });
    if (result == RecordWindow::Result::RecordTooLong) {
      throw Error(placeIn(*input_, line_) + ": the line is longer than max_record_size=" +
                  std::to_string(connection_.settings().mostRecordBytes) + " bytes");
    }
    return result == RecordWindow::Result::Piece ? std::optional(block.lines.size()) : std::nullopt;
  }

  // Gives what is left of `text`.
  std::string_view takeLines(std::string_view text, bool endsInput, TextBlock& block) {
    while (line_ <= connection_.settings().skipLines && takeLine(text, endsInput)) ++line_;
    block.firstLine = line_;
    block.lines.clear();
    const std::size_t most = kMostRecordsPerPiece / std::max<std::size_t>(search_.regexes.size(), 1) + 1;
    while (block.lines.size() < most) {
      const std::optional<std::string_view> line = takeLine(text, endsInput);
      if (!line) break;
      block.lines.push_back(*line);
    }
    line_ += block.lines.size();
    return text;
  }

  LineConnection& connection_;
  const TimeZone& zone_;
  const Search& search_;
  const Input* input_ = nullptr;
  std::unique_ptr<RecordWindow> window_;
  std::uint64_t line_ = 1;
};

class TextQuery final : public PreparedQuery {
 public:
  TextQuery(std::string_view text, Compiler& compiler, LineConnection& connection) : connection_(connection) {
    for (const std::string_view line : linesOf(text)) {
      if (!trimmed(line).empty()) templates_.emplace_back(trimmed(line), compiler, RegexOptions{.ignoreCase = true});
    }
  }

  void run(const Scope& scope, RowConsumer& rows, Tally& tally) override {
    prepareSearch(scope);
    TextSource source(connection_, scope.zone(), search_);
    rows.blocks(source);
    ++tally.statements;
  }

 private:
  void prepareSearch(const Scope& scope) {
    search_.regexes.clear();
    search_.takesEveryLine = true;
    std::size_t groups = 1;
    for (RegexTemplate& line : templates_) {
      const RegexTemplate::Expanded expanded = line.expand(scope);
      if (!expanded.isEmpty) search_.takesEveryLine = false;
      if (!expanded.regex) continue;
      search_.regexes.push_back(*expanded.regex);
      groups = std::max(groups, expanded.regex->groupCount() + 1);
    }
    if (search_.columns && search_.columns->groups() == groups) return;
    search_.columns = std::make_shared<GroupColumns>(groups, connection_.settings().formats);
  }

  LineConnection& connection_;
  std::vector<RegexTemplate> templates_;
  Search search_;
};

}  // namespace

std::unique_ptr<PreparedQuery> prepareTextQuery(std::string_view text, Compiler& compiler, LineConnection& connection) {
  return std::make_unique<TextQuery>(text, compiler, connection);
}

}  // namespace scriptella
