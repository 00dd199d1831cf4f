// Queries of the text driver: each regex that is found in a line gives a row of its groups.
#pragma once

#include <memory>
#include <string_view>

#include "driver/lines/line_connection.hpp"

namespace scriptella {

// `text` has a regex on each line. Without one, every line is a row.
std::unique_ptr<PreparedQuery> prepareTextQuery(std::string_view text, Compiler& compiler, LineConnection& connection);

}  // namespace scriptella
