// The source's columns as the job reads them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/copy/ends.hpp"
#include "commands/copy/job_text.hpp"
#include "commands/copy/survey.hpp"

namespace scriptella::copy {

struct Field {
  std::string name;
  std::string raw;               // An expression for its value as the source gives it.
  std::string value;             // The same, or for a CSV column of numbers one that gives the number.
  ClassSet rawClasses, classes;  // Of each.
};
using Fields = std::vector<Field>;

// The fields of a record that is an object, or of a row.
Fields fieldsOf(const Request& request, const SourceProfile& profile);

// The scripts that write one record to the target. `text` makes one from the fields of one kind of record.
std::vector<Step> recordScripts(const Request& request, const SourceProfile& profile,
                                const std::function<std::string(const Fields&)>& text);

// The name by which the target tells columns apart.
std::string identityIn(End::Type target, const std::string& name);
// Throws Error for names that are empty, repeated or the same to the target, and for a key that some record lacks.
void checkColumns(const Request& request, const SourceProfile& profile);

// Whether a row may not even have some of the columns: a record without a header, or a row of a later statement.
bool rowsMayLackNames(const Request& request);
std::string_view withoutTerminator(std::string_view sql);

// The query that reads the source.
Step sourceQuery(const Request& request, std::vector<Step> children);

}  // namespace scriptella::copy
