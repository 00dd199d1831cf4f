// Which driver a connection gets, and what to say when there is none.
#include <algorithm>
#include <array>

#include "io/path.hpp"
#include "job/loader.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

struct Refusal {
  std::string_view name, instead;
};

constexpr std::string_view kUseJexl = "use the jexl driver, or a function that the host registers";
constexpr std::string_view kUseUrl = "give the connection the URL of a SQLite or PostgreSQL database";
constexpr std::string_view kUseSqlite = "use sqlite, or postgresql";
constexpr std::array kNeedJvm = {
    Refusal{"janino", kUseJexl},          Refusal{"script", kUseJexl},   Refusal{"velocity", "use the text driver"},
    Refusal{"spring", kUseUrl},           Refusal{"jndi", kUseUrl},      Refusal{"h2", kUseSqlite},
    Refusal{"org.h2.Driver", kUseSqlite}, Refusal{"hsqldb", kUseSqlite}, Refusal{"org.hsqldb.jdbcDriver", kUseSqlite},
    Refusal{"derby", kUseSqlite},
};

// `scriptella.driver.NAME.Driver` as `NAME`.
std::string_view shortName(std::string_view name) {
  constexpr std::string_view kPackage = "scriptella.driver.";
  constexpr std::string_view kClass = ".Driver";
  if (!name.starts_with(kPackage) || !name.substr(kPackage.size()).ends_with(kClass)) return name;
  return name.substr(kPackage.size(), name.size() - kPackage.size() - kClass.size());
}

void refuseJvmDriver(std::string_view name) {
  for (const Refusal& refusal : kNeedJvm) {
    if (!equalsIgnoringCase(refusal.name, name)) continue;
    throw Error("the driver " + inQuotes(name) + " needs a JVM; " + std::string(refusal.instead));
  }
}

std::vector<std::string_view> namesIn(const Registry& registry) {
  std::vector<std::string_view> names;
  for (const auto& driver : registry.drivers()) names.push_back(driver->name);
  return names;
}

std::string choicesIn(const Registry& registry) {
  std::string choices;
  for (const std::string_view name : namesIn(registry)) choices += (choices.empty() ? "" : ", ") + std::string(name);
  return "(the drivers are " + choices + ")";
}

// The first driver with a word in its list `words` that `fits`.
template <typename Fits>
std::shared_ptr<const Driver> findBy(const Registry& registry, std::vector<std::string> Driver::*words, Fits fits) {
  for (const auto& driver : registry.drivers()) {
    if (std::ranges::any_of((*driver).*words, fits)) return driver;
  }
  return nullptr;
}

std::shared_ptr<const Driver> detectDriver(const Registry& registry, std::string_view url) {
  const auto starts = [&](const std::string& prefix) { return startsWithIgnoringCase(url, prefix); };
  const auto ends = [&](const std::string& suffix) {
    return endsWithIgnoringCase(withoutCompressionSuffix(url), suffix);
  };
  if (auto driver = findBy(registry, &Driver::urlPrefixes, starts)) return driver;
  if (auto driver = findBy(registry, &Driver::urlSuffixes, ends)) return driver;
  if (url.empty()) throw Error("a connection needs a driver or a url " + choicesIn(registry));
  if (url.starts_with('$'))
    throw Error("the url " + inQuotes(url.substr(0, url.find(':'))) +
                " names a property that is not defined; set it with -D");
  // What follows a scheme may hold a password, in any syntax.
  constexpr std::string_view kJdbc = "jdbc:";
  const std::size_t schemeStart = startsWithIgnoringCase(url, kJdbc) ? kJdbc.size() : 0;
  const std::size_t schemeEnd = url.find_first_of(":=", schemeStart);
  if (schemeStart > 0) refuseJvmDriver(url.substr(schemeStart, schemeEnd - schemeStart));
  const std::string shown = std::string(url.substr(0, schemeEnd)) + (schemeEnd == std::string_view::npos ? "" : ":...");
  throw Error("no driver is known for the url " + inQuotes(shown) + "; name one with driver=\"...\" " +
              choicesIn(registry) +
              (schemeEnd == std::string_view::npos ? ", or put sqlite: before a database's path" : ""));
}

}  // namespace

std::shared_ptr<const Driver> selectDriver(const Registry& registry, std::string_view name, std::string_view url) {
  name = shortName(trimmed(name));
  if (name.empty() || equalsIgnoringCase(name, "auto") || equalsIgnoringCase(name, "jdbc")) {
    return detectDriver(registry, url);
  }
  const auto isName = [&](const std::string& known) { return equalsIgnoringCase(known, name); };
  for (const auto& driver : registry.drivers()) {
    if (isName(driver->name)) return driver;
  }
  if (auto driver = findBy(registry, &Driver::aliases, isName)) return driver;
  refuseJvmDriver(name);
  throw Error("unknown driver " + inQuotes(name) + " " + choicesIn(registry) + didYouMean(name, namesIn(registry)));
}

}  // namespace scriptella
