// Jobs that copy to SQLite and PostgreSQL: the table's types, and the statements that make and fill it.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "commands/copy/targets.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::copy {
namespace {

using enum ValueClass;

struct TypeRule {
  ClassSet classes;
  std::string_view sqlite, postgresql;
};

// The first rule that covers all of a column's values gives its type. Without one it is text.
constexpr std::array<TypeRule, 9> kTypeRules{{
    {kIntegers, "INTEGER", "bigint"},
    {kDoubles, "REAL", "double precision"},
    {kKeptByDouble, "REAL", "numeric"},
    {kNumbers, "TEXT", "numeric"},
    {{Boolean}, "INTEGER", "boolean"},
    {{Timestamp}, "TIMESTAMP", "timestamptz"},
    {{Date}, "DATE", "date"},
    {{Binary}, "BLOB", "bytea"},
    {{Nested}, "TEXT", "jsonb"},
}};

// What a column does to the values that it is given.
enum class Storage { Text, Integer, Number, Json, AsGiven };

class SqlTarget {
 public:
  SqlTarget(const Request& request, const SourceProfile& profile, const ExistingTable& table)
      : request_(request),
        profile_(profile),
        isSqlite_(request.target.type == End::Type::Sqlite),
        table_(sqlTable(request.table, request.target.type)),
        replaces_(table.exists && request.ifTableExists == IfTableExists::Replace),
        extends_(table.exists && !replaces_) {
    for (const ExistingTable::Column& column : table.columns) {
      if (extends_) existingTypes_.emplace(identityIn(request.target.type, column.name), column.type);
    }
    if (extends_ && !isSqlite_) matchSpellings(table);
  }

  [[nodiscard]] JobOutline job() const {
    JobOutline job = connectionsOf(request_);
    const Fields fields = fieldsOf(request_, profile_);
    if (fields.empty()) {
      if (replaces_) job.steps.push_back({kTargetId, "DELETE FROM " + table_});
      job.steps.push_back(sourceQuery(request_, {}));
    } else if (replaces_ && !isSqlite_ && request_.source.type == End::Type::Postgresql) {
      replaceAfterReading(job, fields);
    } else {
      const std::string preparation = extends_ ? additions(fields) : creation(table_, fields);
      if (replaces_) job.steps.push_back({kTargetId, "DROP TABLE " + table_});
      if (!preparation.empty()) job.steps.push_back({kTargetId, preparation});
      job.steps.push_back(filling(table_));
      // Another session that reads this table would wait for ALTER TABLE's lock for ever.
      if (extends_ && !preparation.empty() && !isSqlite_ && request_.source.url == request_.target.url) {
        job.steps.back().connection = kTargetId;
        job.connections.pop_back();
      }
    }
    return job;
  }

 private:
  // PostgreSQL tells `SKU` from `sku`, but a source that has only the one means the table's other.
  void matchSpellings(const ExistingTable& table) {
    struct Spellings {
      std::vector<std::string> inSource, inTable;
    };
    std::unordered_map<std::string, Spellings> byLowerName;
    for (const SourceColumn& column : profile_.columns)
      byLowerName[lowerAscii(column.name)].inSource.push_back(column.name);
    for (const ExistingTable::Column& column : table.columns)
      byLowerName[lowerAscii(column.name)].inTable.push_back(column.name);
    for (const auto& [lower, names] : byLowerName) {
      if (names.inSource.size() == 1 && names.inTable.size() == 1)
        spellingsInTable_[names.inSource[0]] = names.inTable[0];
    }
  }

  [[nodiscard]] const std::string& columnNamed(const std::string& name) const {
    const auto found = spellingsInTable_.find(name);
    return found == spellingsInTable_.end() ? name : found->second;
  }

  // The source may be reading the very table that is dropped, so it must be done with it by then.
  void replaceAfterReading(JobOutline& job, const Fields& fields) const {
    const std::size_t name = request_.table.find('.') + 1;
    const std::string fresh = sqlTable(request_.table.substr(0, name) + "scriptella_new_" + request_.table.substr(name),
                                       request_.target.type);
    job.connections.back().end.properties.emplace("close.after.use", "true");
    job.steps = {{kTargetId, creation(fresh, fields)},
                 filling(fresh),
                 {kTargetId, "DROP TABLE " + table_ + ";\nALTER TABLE " + fresh + " RENAME TO " +
                                 sqlIdentifier(request_.table.substr(name))}};
  }

  [[nodiscard]] std::string newTypeOf(const Field& field) const {
    for (const TypeRule& rule : kTypeRules) {
      if (field.classes.isAll(rule.classes)) return std::string(isSqlite_ ? rule.sqlite : rule.postgresql);
    }
    return isSqlite_ ? "TEXT" : "text";
  }

  [[nodiscard]] const std::string* existingTypeOf(const Field& field) const {
    const auto found = existingTypes_.find(identityIn(request_.target.type, columnNamed(field.name)));
    return found == existingTypes_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] Storage storageOf(const std::string& declared) const {
    const std::string type = lowerAscii(declared);
    const auto has = [&](std::string_view part) { return type.find(part) != std::string::npos; };
    if (isSqlite_) {
      if (has("int")) return Storage::Integer;
      if (has("char") || has("clob") || has("text")) return Storage::Text;
      return type.empty() || has("blob") ? Storage::AsGiven : Storage::Number;
    }
    if (type == "smallint" || type == "integer" || type == "bigint") return Storage::Integer;
    if (type == "numeric" || type == "real" || type == "double precision") return Storage::Number;
    if (type == "json" || type == "jsonb") return Storage::Json;
    return type == "text" || type == "character" || type == "character varying" ? Storage::Text : Storage::AsGiven;
  }

  void checkKeeps(const Field& field, const std::string& type) const {
    const Storage storage = storageOf(type);
    ClassSet changed;
    if (storage == Storage::Integer || (storage == Storage::Number && field.classes.hasAny({OddNumberText}))) {
      changed = {OddNumberText, WholeDecimalText, FractionText, LongNumberText};
    }
    if (storage == Storage::Integer) changed.add(LongNumber);
    if (storage == Storage::Integer && !isSqlite_) changed = changed | ClassSet{Fraction, FractionalDouble, Text};
    if (!field.classes.hasAny(changed)) return;
    throw Error("the column " + inQuotes(field.name) + " is " + type + " in the target, which would change some of " +
                "its values, as 007 to 7" + (isSqlite_ ? "" : " or 1.5 to 2") + "; alter its type, or use --replace");
  }

  [[nodiscard]] std::string parameterFor(const Field& field) const {
    if (field.raw == "null") return "NULL";
    const std::string* const existing = existingTypeOf(field);
    if (existing != nullptr) checkKeeps(field, *existing);
    const Storage storage = storageOf(existing != nullptr ? *existing : newTypeOf(field));
    if (storage == Storage::Text) {
      const bool bindsAsText =
          (field.classes - kTexts - ClassSet{Nested}).empty() && (isSqlite_ || !field.classes.hasAny({Nested}));
      return "?{" + field.value + (bindsAsText ? "}" : ".toString()}");
    }
    // PostgreSQL reads text as a literal of the column's type, so `20240305` fills a date only while it is text.
    const bool readsLiteral = !isSqlite_ && (storage == Storage::Json || storage == Storage::AsGiven);
    if (request_.source.type == End::Type::Csv) {
      const std::string& value = readsLiteral ? field.raw : field.value;
      const bool emptyIsNull = request_.findsNumbers && !(isSqlite_ && storage == Storage::AsGiven) &&
                               (readsLiteral ? field.rawClasses : field.classes).hasAny({EmptyText});
      return "?{" + (emptyIsNull ? "text:nullIf(" + value + ", '')" : value) + "}";
    }
    const ClassSet boundAsJson = request_.source.isSql() ? kTexts | ClassSet{Nested} : ClassSet{Nested};
    const bool needsJson = storage == Storage::Json && !(field.classes - boundAsJson).empty();
    return "?{" + (needsJson ? "json:stringify(" + field.value + ")" : field.value) + "}";
  }

  [[nodiscard]] std::string keyList() const {
    std::vector<std::string> names;
    for (const std::string& key : request_.key) names.push_back(sqlIdentifier(columnNamed(key)));
    return "(" + joined(names, ", ") + ")";
  }

  [[nodiscard]] std::string definitionOf(const Field& field) const {
    return sqlIdentifier(field.name) + " " + newTypeOf(field);
  }

  [[nodiscard]] std::string creation(const std::string& table, const Fields& fields) const {
    std::vector<std::string> lines;
    for (const Field& field : fields) lines.push_back(definitionOf(field));
    if (!request_.key.empty()) lines.push_back("PRIMARY KEY " + keyList());
    return "CREATE TABLE " + table + " (\n  " + joined(lines, ",\n  ") + "\n)";
  }

  [[nodiscard]] std::string additions(const Fields& fields) const {
    std::vector<std::string> statements;
    for (const Field& field : fields) {
      if (existingTypeOf(field) == nullptr)
        statements.push_back("ALTER TABLE " + table_ + " ADD COLUMN " + definitionOf(field));
    }
    return joined(statements, ";\n");
  }

  [[nodiscard]] std::string insertion(const std::string& table, const Fields& fields) const {
    std::vector<std::string> names, parameters, updates;
    for (const Field& field : fields) {
      const std::string& name = names.emplace_back(sqlIdentifier(columnNamed(field.name)));
      parameters.push_back(parameterFor(field));
      if (std::ranges::find(request_.key, field.name) != request_.key.end()) continue;
      updates.push_back(std::string(name).append(" = excluded.").append(name));
    }
    std::string text =
        "INSERT INTO " + table + " (" + joined(names, ", ") + ")\nVALUES (" + joined(parameters, ", ") + ")";
    if (request_.key.empty()) return text;
    return text + "\nON CONFLICT " + keyList() +
           (updates.empty() ? " DO NOTHING" : " DO UPDATE SET " + joined(updates, ", "));
  }

  [[nodiscard]] Step filling(const std::string& table) const {
    return sourceQuery(
        request_, recordScripts(request_, profile_, [&](const Fields& fields) { return insertion(table, fields); }));
  }

  const Request& request_;
  const SourceProfile& profile_;
  const bool isSqlite_;
  const std::string table_;
  const bool replaces_, extends_;
  std::unordered_map<std::string, std::string> existingTypes_, spellingsInTable_;
};

}  // namespace

JobOutline sqlJob(const Request& request, const SourceProfile& profile, const ExistingTable& table) {
  return SqlTarget(request, profile, table).job();
}

std::string sqlColumnsQuery(const Request& request) {
  if (request.target.type == End::Type::Sqlite) {
    return "SELECT name, type FROM pragma_table_xinfo(?{" + stringLiteral(request.table) + "})";
  }
  const std::size_t dot = request.table.find('.');
  const auto part = [](const std::string& name) { return "quote_ident(?{" + stringLiteral(name) + "})"; };
  const std::string schema = dot == std::string::npos ? "" : part(request.table.substr(0, dot)) + " || '.' || ";
  // The system's columns give a row even for a table that has none of its own.
  return "SELECT attname AS name, format_type(CASE typtype WHEN 'd' THEN typbasetype ELSE atttypid END, NULL) AS type "
         "FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid "
         "WHERE NOT attisdropped AND attrelid = to_regclass(" +
         schema + part(request.table.substr(dot + 1)) + ")";
}

}  // namespace scriptella::copy
