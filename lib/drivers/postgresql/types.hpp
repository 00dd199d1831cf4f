// The server's types, as far as the driver tells them apart.
#pragma once

#include <postgres_ext.h>

#include <cstdint>

#include "drivers/sql/lexer.hpp"

namespace scriptella::postgresql {

constexpr sql::Dialect kDialect = sql::Dialect::PostgreSql;

// The OIDs of built-in types never change.
namespace oid {
constexpr Oid kUntyped = 0;
constexpr Oid kBoolean = 16, kBytea = 17, kInt8 = 20, kInt2 = 21, kInt4 = 23, kText = 25, kOid = 26, kJson = 114;
constexpr Oid kFloat4 = 700, kFloat8 = 701, kChar = 1042, kVarchar = 1043, kDate = 1082, kTime = 1083;
constexpr Oid kTimestamp = 1114, kTimestampTz = 1184, kInterval = 1186, kNumeric = 1700, kUuid = 2950, kJsonb = 3802;
}  // namespace oid

// PostgreSQL's arrays have at most this many dimensions.
constexpr int kMostDimensions = 6;

// Domains are resolved to their base types.
struct Type {
  [[nodiscard]] bool isArray() const noexcept { return element != oid::kUntyped; }
  bool operator==(const Type&) const = default;

  Oid base = oid::kUntyped;
  Oid element = oid::kUntyped;  // Of an array.
  char delimiter = ',';         // Between an array's elements.
};

constexpr bool isIntegerType(Oid type) { return type == oid::kInt2 || type == oid::kInt4 || type == oid::kInt8; }
constexpr bool isFloatType(Oid type) { return type == oid::kFloat4 || type == oid::kFloat8; }
constexpr bool isTextType(Oid type) { return type == oid::kText || type == oid::kVarchar || type == oid::kChar; }
constexpr bool isJsonType(Oid type) { return type == oid::kJson || type == oid::kJsonb; }
constexpr bool hasDay(Oid type) { return type == oid::kDate || type == oid::kTimestamp || type == oid::kTimestampTz; }

}  // namespace scriptella::postgresql
