// What a <Transformation> file says, checked as far as that is possible without reading its sources.
#pragma once

#include <string>
#include <vector>

#include "commands/transformation/endpoint.hpp"
#include "commands/transformation/formula.hpp"
#include "job/loader.hpp"

namespace scriptella::transformation {

// Its formulas refer to it, so it stays in place.
struct Plan {
  struct Place {
    Endpoint endpoint;
    int line = 0;
  };
  struct Field {
    std::string name;
    Formula formula;
  };

  // Throws a load error for the first fault.
  Plan(const XmlNode& root, const std::string& file, const std::string& folder, const LoadContext& load);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  // Whether the filters let that record through.
  [[nodiscard]] bool selects(const Scope& record) const;

  FormulaContext context;
  Place source, target;
  std::vector<Place> lookupSources;  // Of `context.lookupMaps`.
  bool appendsSource = false;
  std::vector<Field> fields;
  std::vector<Formula> filters;
  bool needsEveryFilter = true;
};

}  // namespace scriptella::transformation
