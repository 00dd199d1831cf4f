// A report with the C structs that it lends.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "errors.hpp"
#include "scriptella/report.hpp"

struct scriptella_report {
  explicit scriptella_report(scriptella::ExecutionReport from);

  const scriptella::ExecutionReport report;
  const std::string json;
  const scriptella_summary summary;
  std::optional<scriptella_metrics> metrics;
  std::vector<scriptella_connection_metrics> connections;
  std::vector<scriptella_element_metrics> elements;
  std::optional<scriptella_error> error;
};
