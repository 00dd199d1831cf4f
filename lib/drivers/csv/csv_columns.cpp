#include "drivers/csv/csv_columns.hpp"

#include <algorithm>
#include <climits>
#include <unordered_set>

#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

std::vector<std::string> withMissingNames(std::vector<std::string> names, const std::vector<std::string>& others) {
  addMissingNames(names, others);
  return names;
}

// The fields, and their parts between any of `separators`.
std::vector<std::string> wordsOf(const std::vector<std::string>& fields, std::string_view separators) {
  std::vector<std::string> words;
  for (std::string_view rest : fields) {
    words.push_back(lowerAscii(trimmed(rest)));
    while (rest.find_first_of(separators) != std::string_view::npos) {
      const std::size_t cut = rest.find_first_of(separators);
      words.push_back(lowerAscii(trimmed(rest.substr(0, cut))));
      rest.remove_prefix(cut + 1);
    }
    words.push_back(lowerAscii(trimmed(rest)));
  }
  std::sort(words.begin(), words.end());
  return words;
}

}  // namespace

void addMissingNames(std::vector<std::string>& names, const std::vector<std::string>& others) {
  if (others.empty()) return;
  std::unordered_set<std::string> known;
  for (const std::string& name : names) known.insert(lowerAscii(name));
  for (const std::string& name : others) {
    if (!name.empty() && known.insert(lowerAscii(name)).second) names.push_back(name);
  }
}

CsvColumns::CsvColumns(const CsvHeader& header, const std::vector<std::string>& allNames, const Formats& formats,
                       std::string file)
    : TableColumns(withMissingNames(header.names, allNames)),
      // Without a header the names are numbers, and other files only make the rows wider.
      width_(header.isNumbered ? names().size() : header.names.size()),
      fixedSlots_(names().size()),
      file_(std::move(file)),
      nextLine_(header.nextLine),
      nextWords_(wordsOf(header.nextRecord, ";\t|")) {
  if (header.names.size() == 1) headerWords_ = wordsOf(header.names, ",;\t|");
  for (std::size_t field = 0; field < width_; ++field) {
    const std::string number = std::to_string(field + 1);
    const Format& byName = formats.of(names()[field]);
    const Format& byNumber = formats.of(number);
    if (!byName.readsPlainly()) readings_.push_back({field, field, &byName, names()[field]});
    const bool alike = &byName == &byNumber || (byName.readsPlainly() && byNumber.readsPlainly());
    slotsByNumber_.push_back(alike ? field : fixedSlots_++);
    if (!alike) readings_.push_back({field, slotsByNumber_.back(), &byNumber, number});
  }
}

int CsvColumns::slotOf(std::string_view name) const {
  if (const int exact = Columns::slotOf(name); exact != kNoSlot) return exact;  // NOLINT(bugprone-parent-virtual-call)
  const int number = slotOfNumber(name);
  if (number == kNoSlot) return TableColumns::slotOf(name);
  const auto field = static_cast<std::size_t>(number);
  const std::size_t slot = field < width_ ? slotsByNumber_[field] : fixedSlots_ + field - width_;
  return slot <= INT_MAX - 1 ? static_cast<int>(slot) : kNoSlot;
}

void CsvColumns::onUndefined(std::string_view name) const {
  if (name.empty()) return;
  const std::string word = lowerAscii(name);
  if (std::ranges::binary_search(headerWords_, word)) {
    throw Error(file_ + ": " + inQuotes(name) + " is no column, since the header is the one name " +
                inQuotes(names().front()) + "; set 'separator' to the character between its parts");
  }
  if (!std::ranges::binary_search(nextWords_, word)) return;
  throw Error(file_ + " line " + std::to_string(nextLine_) + ": " + inQuotes(name) +
              " is not in the header but in this line; if a title stands above the header, set skip_lines=" +
              std::to_string(nextLine_ - 1));
}

}  // namespace scriptella
