// Expressions that reach a column of any name, and the checks on names and keys.
#include "commands/copy/fields.hpp"

#include <algorithm>
#include <unordered_map>

#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella::copy {
namespace {

constexpr std::size_t kPostgresqlNameBytes = 63;
constexpr const char* kIsObject = "json:stringify(row).startsWith('{')";

std::string parameter(const std::string& name) { return "etl.getParameter(" + stringLiteral(name) + ")"; }

std::string member(const std::string& name) {
  return isPlainName(name) ? "row." + name : "row[" + stringLiteral(name) + "]";
}

bool isHidden(const std::string& name) {
  return name == "rownum" || name == "etl" || name == "env" || name.starts_with("env.");
}

std::string columnExpression(const SourceColumn& column, bool hasTwin, const SourceProfile& profile) {
  const std::string& name = column.name;
  if (!isHidden(name) && !hasTwin) return isPlainName(name) ? name : parameter(name);
  // The job's own names are in lower case, and a column answers to any.
  if (!hasTwin) return parameter(static_cast<char>(name.front() - 'a' + 'A') + name.substr(1));
  const std::string number = std::to_string(column.position + 1);
  if (!column.positionVaries && profile.find(number) == nullptr) return parameter(number);
  throw Error("the column " + inQuotes(name) + " cannot be told from one whose name differs only in case; rename it");
}

void readNumbers(Field& field) {
  if (!(field.classes - ClassSet{ValueClass::EmptyText}).isAll(kNumberTexts)) return;
  field.classes = asNumbers(field.classes);
  field.value = "json:parse(" + field.raw + ")";
}

void checkNames(const Request& request, const SourceProfile& profile) {
  if (!profile.repeatedNames.empty()) {
    const std::string& name = profile.repeatedNames.front();
    if (!name.empty()) throw Error("the source has two columns named " + inQuotes(name));
  }
  std::unordered_map<std::string, const std::string*> seen;
  for (const SourceColumn& column : profile.columns) {
    if (column.name.empty()) {
      throw Error("column " + std::to_string(&column - profile.columns.data() + 1) +
                  " of the source has the empty name ''" +
                  (request.source.type == End::Type::Csv ? "; name it, or use --in=headers=false" : ""));
    }
    const auto [earlier, isNew] = seen.emplace(identityIn(request.target.type, column.name), &column.name);
    if (!isNew)
      throw Error("the target cannot tell the columns '" + *earlier->second + "' and '" + column.name + "' apart");
  }
}

// The CSV driver trusts a separator that is set.
void checkTabs(const End& source, const SourceProfile& profile) {
  if (!source.assumesTabs || profile.columns.size() != 1) return;
  const std::string& name = profile.columns.front().name;
  const std::size_t other = name.find_first_of(",;|");
  if (other == std::string::npos) return;
  throw Error("the source's header has no tab, and its fields seem to be separated by '" + name.substr(other, 1) +
              "'; set --in=separator='" + name[other] + "', or --in=separator='\\t' if it has one column");
}

void checkKeys(const Request& request, const SourceProfile& profile) {
  const Fields fields = fieldsOf(request, profile);
  for (const std::string& key : request.key) {
    const auto field = std::ranges::find(fields, key, &Field::name);
    if (field == fields.end()) {
      std::vector<std::string_view> names;
      for (const Field& each : fields) names.emplace_back(each.name);
      throw Error("--key names " + inQuotes(key) + ", which no record has" + didYouMean(key, names));
    }
    const bool emptyIsNull = field->value != field->raw && field->rawClasses.hasAny({ValueClass::EmptyText});
    if (profile.hasRows && (!profile.find(key)->isAlwaysThere || emptyIsNull)) {
      throw Error("the key " + inQuotes(key) + " is null or missing in some record");
    }
  }
}

}  // namespace

Fields fieldsOf(const Request& request, const SourceProfile& profile) {
  // A CSV reference prefers the name that is spelled like it; in SQL the last of such twins wins.
  std::unordered_map<std::string, int> spellings;
  for (const SourceColumn& column : profile.columns) ++spellings[lowerAscii(column.name)];
  Fields fields;
  for (const SourceColumn& column : profile.columns) {
    const std::string& name = column.name;
    const bool hasTwin = spellings[lowerAscii(name)] > 1 && (request.source.isSql() || isHidden(name));
    const std::string raw = request.source.hasDocuments() ? member(name) : columnExpression(column, hasTwin, profile);
    fields.push_back({name, raw, raw, column.classes, column.classes});
    if (request.findsNumbers) readNumbers(fields.back());
  }
  return fields;
}

std::vector<Step> recordScripts(const Request& request, const SourceProfile& profile,
                                const std::function<std::string(const Fields&)>& text) {
  Fields fields = fieldsOf(request, profile);
  if (!profile.hasOtherRecords) return {{kTargetId, text(fields)}};
  std::vector<Step> scripts;
  if (profile.hasObjects) scripts.push_back({kTargetId, text(fields), kIsObject});
  for (Field& field : fields) field.value = field.raw = field.name == "value" ? "row" : "null";
  scripts.push_back({kTargetId, text(fields), profile.hasObjects ? std::string("!") + kIsObject : ""});
  return scripts;
}

std::string identityIn(End::Type target, const std::string& name) {
  if (target == End::Type::Sqlite || target == End::Type::Csv) return lowerAscii(name);
  if (target != End::Type::Postgresql) return name;
  return name.substr(0, validUtf8Prefix(std::string_view(name).substr(0, kPostgresqlNameBytes)));
}

void checkColumns(const Request& request, const SourceProfile& profile) {
  if (!request.source.hasDocuments() || !request.target.hasDocuments()) {
    checkTabs(request.source, profile);
    checkNames(request, profile);
    if (profile.hasRows && profile.columns.empty())
      throw Error("the source's records have no fields to make columns of");
  }
  if (profile.hasRows || !profile.columns.empty()) checkKeys(request, profile);
}

bool rowsMayLackNames(const Request& request) {
  if (request.source.isSql()) return withoutTerminator(request.query).find(';') != std::string_view::npos;
  return request.source.type == End::Type::Csv && !request.source.flag("headers", true);
}

std::string_view withoutTerminator(std::string_view sql) {
  while ((sql = trimmed(sql)).ends_with(';')) sql.remove_suffix(1);
  return sql;
}

Step sourceQuery(const Request& request, std::vector<Step> children) {
  Step query{kSourceId, request.query, {}, true, std::move(children)};
  if (request.source.type == End::Type::Mongodb) {
    query.text = mongodbOperation("find", request.table, request.query.empty() ? "{}" : request.query + "\n");
  } else if (request.source.isSql() && request.query.empty()) {
    query.text = "SELECT * FROM " + sqlTable(request.table, request.source.type);
  }
  return query;
}

}  // namespace scriptella::copy
