// The two ends of a copy, as its options describe them.
#pragma once

#include <string>

#include "scriptella/commands.hpp"

namespace scriptella::copy {

struct End {
  enum class Type { Json, Csv, Sqlite, Postgresql, Mongodb };

  [[nodiscard]] bool isFile() const noexcept { return type == Type::Json || type == Type::Csv; }
  [[nodiscard]] bool isSql() const noexcept { return type == Type::Sqlite || type == Type::Postgresql; }
  // Its records are lists, maps and scalars, not rows of columns.
  [[nodiscard]] bool hasDocuments() const noexcept { return type == Type::Json || type == Type::Mongodb; }
  // A boolean among `properties`.
  [[nodiscard]] bool flag(const std::string& name, bool otherwise) const;

  Type type = Type::Json;
  std::string url;   // For the job, without any password. Empty for a standard stream.
  std::string path;  // Absolute, of a file or a SQLite database, if that is known.
  std::string user;
  Properties properties;
  bool assumesTabs = false;  // The separator follows from the format alone.
  Properties passwords;      // `password`, and any other property that is one.
};

enum class IfTableExists { Fail, Append, Replace, Upsert };

struct Request {
  std::string folder;  // The working directory.
  End source, target;
  std::string table, query;
  IfTableExists ifTableExists = IfTableExists::Fail;
  std::vector<std::string> key;
  bool findsNumbers = false;  // In the text of a CSV source.
};

// Whether both ends are one file.
bool rewritesSource(const Request& request);

// Throws CommandError.
Request requestFor(const CopyOptions& options);

}  // namespace scriptella::copy
