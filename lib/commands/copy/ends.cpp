// Tells what each end is, and checks that the options fit the ends and each other.
#include "commands/copy/ends.hpp"

#include <algorithm>
#include <set>

#include "commands/copy/database_url.hpp"
#include "io/path.hpp"
#include "job/secrets.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::copy {
namespace {

using Type = End::Type;

void refuseIf(bool wrong, const std::string& message) {
  if (wrong) throw CommandError(CommandError::Reason::BadOptions, message);
}

// False for an unknown format.
bool setFileFormat(End& end, const std::string& format) {
  const bool isJson = format == "json" || format == "jsonl" || format == "ndjson";
  if (!isJson && format != "csv" && format != "tsv") return false;
  end.type = isJson ? Type::Json : Type::Csv;
  if (format == "tsv") end.assumesTabs = end.properties.emplace("separator", "\t").second;
  if (isJson && end.url.empty()) end.properties.emplace("format", format == "json" ? "json" : "jsonl");
  return true;
}

// False for an unknown scheme.
bool setDatabase(End& end, std::string_view url, const std::string& folder) {
  const std::string_view bare = startsWithIgnoringCase(url, "jdbc:") ? url.substr(url.find(':') + 1) : url;
  if (bare.find(':') == std::string_view::npos) return false;
  const std::string scheme = lowerAscii(bare.substr(0, bare.find(':')));
  if (scheme == "sqlite") {
    end.type = Type::Sqlite;
    end.url = url;
    end.path = sqlitePathIn(bare.substr(scheme.size() + 1), folder);
    return true;
  }
  const bool isMongodb = scheme == "mongodb" || scheme == "mongodb+srv";
  if (!isMongodb && scheme != "postgresql" && scheme != "postgres") return false;
  end.type = isMongodb ? Type::Mongodb : Type::Postgresql;
  Credentials credentials = takeCredentials(url);
  end.url = std::move(credentials.url);
  end.user = std::move(credentials.user);
  end.passwords = std::move(credentials.passwords);
  return true;
}

// False for an unknown ending.
bool setPath(End& end, const std::string& path, const std::string& folder) {
  if (path.find("://") != std::string::npos) return false;
  end.path = joinPath(folder, path);
  end.url = path.find(':') < path.find('/') ? "./" + path : path;
  const std::string_view name = withoutCompressionSuffix(path);
  const std::size_t dot = name.rfind('.');
  const std::string ending = dot == std::string_view::npos ? "" : lowerAscii(name.substr(dot + 1));
  if (name != path || (ending != "db" && ending != "sqlite" && ending != "sqlite3")) return setFileFormat(end, ending);
  end.type = Type::Sqlite;
  end.url = sqliteUrlOf(end.url);
  return true;
}

End endOf(const std::string& text, const std::string& format, const std::string& formatOption,
          const Properties& properties, const std::string& folder) {
  End end{.properties = properties};
  if (text == "-") {
    refuseIf(!setFileFormat(end, format.empty() ? "jsonl" : format),
             formatOption + " must be json, jsonl, csv or tsv, not " + inQuotes(format));
  } else {
    refuseIf(!format.empty(), formatOption + " is only for -; a path's ending gives its format");
    // What looks like a URL may hold a password.
    const std::size_t colon = text.find(':');
    refuseIf(!setDatabase(end, text, folder) && !setPath(end, text, folder),
             "cannot tell what " + inQuotes(colon == std::string::npos ? text : text.substr(0, colon) + ":...") +
                 " is; an end is -, a SQLite, PostgreSQL or MongoDB URL, or a path that ends in .json, .jsonl, "
                 ".ndjson, .csv, .tsv (perhaps with .gz or .zst), .db, .sqlite or .sqlite3");
  }
  for (const auto& [name, value] : properties) {
    if (namesPassword(name)) end.passwords.insert(end.properties.extract(name));
  }
  return end;
}

IfTableExists choiceOf(const CopyOptions& options, const End& target) {
  const int given = int{options.append} + int{options.replace} + int{!options.key.empty()};
  refuseIf(given > 1, "give only one of --append, --replace and --key");
  refuseIf(given > 0 && target.isFile(), "--append, --replace and --key are for a table; a file is always replaced");
  const std::set<std::string> keys(options.key.begin(), options.key.end());
  refuseIf(keys.size() != options.key.size() || keys.contains(""),
           "--key takes distinct names, such as --key=shop,sku");
  if (given == 0) return IfTableExists::Fail;
  if (options.append) return IfTableExists::Append;
  return options.replace ? IfTableExists::Replace : IfTableExists::Upsert;
}

std::string tableOf(const CopyOptions& options, const Request& request) {
  const End& source = request.source;
  const bool sourceNeedsOne = source.type == Type::Mongodb || (source.isSql() && options.query.empty());
  if (!sourceNeedsOne && request.target.isFile()) {
    refuseIf(!options.table.empty(), "--table has nothing to name: the target is a file, and the source is no table");
    return {};
  }
  if (!options.table.empty()) return options.table;
  refuseIf(sourceNeedsOne, std::string("say what to read with --table") + (source.isSql() ? " or --query" : ""));
  const std::string name = source.path.substr(source.path.rfind('/') + 1);
  std::string stem = name.substr(0, name.find('.'));
  refuseIf(!source.isFile() || stem.empty() || isPattern(source.path, request.folder),
           "name the target's table with --table");
  return stem;
}

void applySourceOptions(const CopyOptions& options, Request& request) {
  End& source = request.source;
  refuseIf(options.flatten && source.type != Type::Json,
           "--flatten is for a JSON source; copy the source to -, and pipe that into a copy from - with --flatten");
  refuseIf(!options.query.empty() && source.type == Type::Csv, "--query is not for a CSV source");
  if (options.flatten) {
    source.properties["flatten"] = "true";
    source.properties["keep_types"] = "true";
  }
  const auto types = source.properties.extract("types");
  refuseIf(types && (types.mapped() != "text" || source.type != Type::Csv),
           "--in=types takes only the value text, and is for a CSV source");
  request.findsNumbers = source.type == Type::Csv && !types && request.target.type != Type::Csv;
}

}  // namespace

bool End::flag(const std::string& name, bool otherwise) const {
  const auto found = properties.find(name);
  return found == properties.end() ? otherwise : parseFlag(found->second).value_or(otherwise);
}

bool rewritesSource(const Request& request) {
  const std::string &source = request.source.path, &target = request.target.path;
  return request.source.isFile() && !source.empty() && !target.empty() && realPath(source) == realPath(target);
}

Request requestFor(const CopyOptions& options) {
  Request request{.folder = workingFolder(), .query = options.query, .key = options.key};
  request.source = endOf(options.source, options.from, "--from", options.in, request.folder);
  request.target = endOf(options.target, options.to, "--to", options.out, request.folder);
  if (request.target.type == Type::Csv) request.target.properties.emplace("quoteall", "false");
  request.ifTableExists = choiceOf(options, request.target);
  applySourceOptions(options, request);
  request.table = tableOf(options, request);
  refuseIf(rewritesSource(request) && (!request.target.flag("atomic", true) || request.target.flag("flush", false)),
           "with --out=atomic=false or --out=flush=true, the target would overwrite the source before it is read");

  const std::string& path = request.source.path;
  if (!path.empty() && !pathExists(path) && !(request.source.isFile() && isPattern(path, request.folder))) {
    throw CommandError(CommandError::Reason::MissingInput, "there is no file " + path);
  }
  return request;
}

}  // namespace scriptella::copy
