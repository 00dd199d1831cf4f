#include <algorithm>

#include "scriptella/driver.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

bool isIdentifier(std::string_view word) {
  return !word.empty() && !isDigit(word[0]) &&
         std::ranges::all_of(word, [](char c) { return isNameChar(c) && c != '.'; });
}

std::shared_ptr<const Driver> checked(Driver driver) {
  if (driver.name.empty() || !driver.open) throw Error("a driver needs a name and a way to open a connection");
  return std::make_shared<const Driver>(std::move(driver));
}

}  // namespace

void Registry::addDriver(Driver driver) {
  const std::shared_ptr<const Driver> added = checked(std::move(driver));
  std::erase_if(drivers_, [&](const auto& known) { return known->name == added->name; });
  drivers_.push_back(added);
}

void Registry::addFunction(const std::string& name, Function function) {
  const std::size_t colon = name.find(':');
  const std::string space = name.substr(0, colon);
  if (colon == std::string::npos || !isIdentifier(space) || !isIdentifier(name.substr(colon + 1)) || !function) {
    throw Error("a function needs a callback and a name of the form 'namespace:name', not " + inQuotes(name));
  }
  if (space == "date" || space == "text" || space == "json" || space == "class") {
    throw Error("the namespace " + inQuotes(space) + " is built in");
  }
  functions_[name] = std::move(function);
}

void Registry::replaceConnection(const std::string& id, Driver driver) {
  replacedConnections_[id] = checked(std::move(driver));
}

}  // namespace scriptella
