// Scripts of the CSV driver: each line is one record, which is split into fields before they are substituted.
#pragma once

#include <memory>
#include <string_view>

#include "driver/lines/line_connection.hpp"
#include "io/csv/writer.hpp"

namespace scriptella {

// How a connection writes. It outlives its scripts.
struct CsvOutput {
  const LineConnection& connection;
  CsvWriter writer;
  bool disarmsFormulas;
};

std::unique_ptr<PreparedScript> prepareCsvScript(std::string_view text, Compiler& compiler, const CsvOutput& output);

}  // namespace scriptella
