// Time zones, from the system's tz database.
#include <cctz/time_zone.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

#include "value/ascii.hpp"
#include "value/datetime.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

constexpr const char* kSystemZoneFile = "/etc/localtime";

struct Zone {
  std::string name;
  std::optional<cctz::time_zone> table;  // Without one, the offset is fixed and the name is the abbreviation.
  int fixedOffset = 0;
};

bool isUtc(std::string_view id) { return id == "UTC" || id == "Etc/UTC" || id == "UTC0"; }

// Keeps paths and cctz's own special names from passing as zones.
bool looksLikeIanaName(std::string_view id) {
  const auto allowed = [](char c) { return isLetter(c) || isDigit(c) || c == '/' || c == '_' || c == '+' || c == '-'; };
  return !id.empty() && isLetter(id.front()) && std::all_of(id.begin(), id.end(), allowed);
}

std::optional<Zone> fixedZone(std::string_view id) {
  if (isUtc(id)) return Zone{"UTC"};
  if (!id.starts_with("GMT")) return std::nullopt;
  id.remove_prefix(3);
  const std::optional<int> offset = id.empty() ? 0 : takeOffset(id);
  if (!offset || !id.empty()) return std::nullopt;
  Buffer name;
  name.append("GMT");
  if (*offset != 0) appendOffset(name, *offset, ":");
  return Zone{name.str(), std::nullopt, *offset};
}

// `source` is a name in the database, or the path of a zone file.
std::optional<Zone> loadZone(const std::string& source, std::string name) {
  cctz::time_zone table;
  if (!cctz::load_time_zone(source, &table)) return std::nullopt;
  return Zone{std::move(name), table};
}

// The zone's name is what follows "zoneinfo/" in the path, or in the path that it links to.
std::optional<Zone> zoneOfFile(const std::string& path) {
  std::array<char, 256> link{};
  const std::string_view target = readlink(path.c_str(), link.data(), link.size() - 1) > 0 ? link.data() : path.c_str();
  constexpr std::string_view kFolder = "zoneinfo/";
  const std::size_t folder = target.rfind(kFolder);
  const std::string_view name = folder == std::string_view::npos ? target : target.substr(folder + kFolder.size());
  return isUtc(name) ? Zone{"UTC"} : loadZone(path, std::string(name));
}

Zone required(std::optional<Zone> zone, std::string_view id) {
  if (!zone) {
    throw Error("unknown time zone " + inQuotes(id) + "; use a name such as Europe/Berlin, UTC or GMT+01:00");
  }
  return std::move(*zone);
}

cctz::time_point<cctz::seconds> pointAt(std::int64_t utcSeconds) {
  return cctz::time_point<cctz::seconds>(cctz::seconds(utcSeconds));
}

}  // namespace

struct TimeZone::Rules {
  // The system's zone, which is read when it is first needed.
  Rules() = default;
  explicit Rules(Zone known) : isKnown_(true), zone_(std::move(known)) {}

  const Zone& zone() const {
    if (!isKnown_) std::call_once(loaded_, [&] { zone_ = zoneOfFile(kSystemZoneFile).value_or(Zone{"UTC"}); });
    return zone_;
  }

 private:
  const bool isKnown_ = false;
  mutable std::once_flag loaded_;
  mutable Zone zone_;
};

TimeZone::TimeZone() : rules_(std::make_shared<Rules>(Zone{"UTC"})) {}

TimeZone TimeZone::named(std::string_view id) {
  std::optional<Zone> zone = fixedZone(id);
  if (!zone && looksLikeIanaName(id)) zone = loadZone(std::string(id), std::string(id));
  return TimeZone(std::make_shared<Rules>(required(std::move(zone), id)));
}

TimeZone TimeZone::ofProcess() {
  const char* const variable = std::getenv("TZ");
  std::string_view id = variable != nullptr ? variable : "";
  if (id.starts_with(':')) id.remove_prefix(1);
  if (id.empty() || id == kSystemZoneFile) return TimeZone(std::make_shared<Rules>());
  if (id.starts_with('/')) return TimeZone(std::make_shared<Rules>(required(zoneOfFile(std::string(id)), id)));
  return named(id);
}

const std::string& TimeZone::name() const { return rules_->zone().name; }

int TimeZone::offsetAt(std::int64_t utcSeconds) const {
  const Zone& zone = rules_->zone();
  return zone.table ? zone.table->lookup(pointAt(utcSeconds)).offset : zone.fixedOffset;
}

std::string TimeZone::abbreviationAt(std::int64_t utcSeconds) const {
  const Zone& zone = rules_->zone();
  return zone.table ? zone.table->lookup(pointAt(utcSeconds)).abbr : zone.name;
}

std::int64_t TimeZone::momentOf(std::int64_t clockSeconds) const {
  const Zone& zone = rules_->zone();
  if (!zone.table) return clockSeconds - zone.fixedOffset;
  const CivilTime time = civilTimeOf(clockSeconds);
  const cctz::time_zone::civil_lookup found =
      zone.table->lookup(cctz::civil_second(time.year, time.month, time.day, time.hour, time.minute, time.second));
  // The two readings use the offsets before and after a change. The later one is wanted in a gap and an overlap alike.
  return std::max(found.pre, found.post).time_since_epoch().count();
}

}  // namespace scriptella
