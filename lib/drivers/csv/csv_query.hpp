// Queries of the CSV driver: each record that a filter accepts is a row.
#pragma once

#include <memory>
#include <string_view>

#include "driver/lines/line_connection.hpp"
#include "io/csv/reader.hpp"

namespace scriptella {

// How a connection reads. It outlives its queries.
struct CsvInput {
  LineConnection& connection;
  RunContext& run;
  CsvReadOptions options;
};

// `text` has a filter on each line: a regex for each column. Without one, every record is a row.
std::unique_ptr<PreparedQuery> prepareCsvQuery(std::string_view text, Compiler& compiler, const CsvInput& input);

}  // namespace scriptella
