// Flat rows from JSON input, in two passes: one finds the columns, and the next gives the rows.
#pragma once

#include <string_view>

#include "driver/query.hpp"
#include "drivers/json/json_driver.hpp"
#include "drivers/json/record_block.hpp"
#include "flatten/columns.hpp"

namespace scriptella {

struct Flattening {
  FlattenRules rules;
  FlatOptions options;
  bool partitioned = false;
};

// The records that a flat query's trimmed text selects. Throws Error if it is no path.
Selection flatSelection(std::string_view text);

void runFlatQuery(const JsonInput& input, const Selection& selection, const Flattening& flattening, RowConsumer& rows);

}  // namespace scriptella
