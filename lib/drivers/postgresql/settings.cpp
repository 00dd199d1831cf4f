#include "drivers/postgresql/settings.hpp"

#include <array>

namespace scriptella::postgresql {
namespace {

// For a zone file without a name: one of the server's zones that has the same offsets in winter and summer since 1970.
std::string lookAlikeOf(const TimeZone& zone) {
  std::string samples;
  for (std::int64_t year = 2037; year >= 1970; --year) {
    for (const int month : {1, 7}) {
      const std::int64_t moment = clockSecondsOf({.year = year, .month = month});
      samples +=
          (samples.empty() ? "(" : ",(") + std::to_string(moment) + "," + std::to_string(zone.offsetAt(moment)) + ")";
    }
  }
  return "coalesce((SELECT name FROM pg_catalog.pg_timezone_names WHERE NOT EXISTS (SELECT FROM (VALUES " + samples +
         ") AS samples(moment, ahead) WHERE extract(epoch FROM pg_catalog.to_timestamp(moment) AT TIME ZONE name)"
         " <> moment::bigint + ahead) ORDER BY name NOT LIKE '%/%', name LIMIT 1), 'unnamed: set TZ or user.timezone')";
}

std::string zoneExpression(const Session& session, const TimeZone& zone) {
  const std::string& name = zone.name();
  if (name.starts_with('/') || name.starts_with('.')) return lookAlikeOf(zone);
  if (!name.starts_with("GMT+") && !name.starts_with("GMT-")) return session.literal(name);
  // The server reads such a name as POSIX does, with the sign the other way round.
  return session.literal((name[3] == '+' ? "GMT-" : "GMT+") + name.substr(4));
}

}  // namespace

std::string settingsFor(const Session& session, const Target& target, sql::Isolation isolation, const TimeZone& zone) {
  static constexpr std::array kLevels{"", "read uncommitted", "read committed", "repeatable read", "serializable"};
  std::string statement = "SELECT pg_catalog.set_config('TimeZone', " + zoneExpression(session, zone) + ", false)";
  const auto set = [&](const char* name, std::string_view value) {
    statement += std::string(", pg_catalog.set_config('") + name + "', " + session.literal(value) + ", false)";
  };
  set("DateStyle", "ISO");  // The order of day and month in input stays the server's.
  set("extra_float_digits", "3");
  set("standard_conforming_strings", "on");
  if (target.searchPath) set("search_path", *target.searchPath);
  if (isolation != sql::Isolation::Default) {
    set("default_transaction_isolation", kLevels.at(static_cast<std::size_t>(isolation)));
  }
  return statement;
}

}  // namespace scriptella::postgresql
