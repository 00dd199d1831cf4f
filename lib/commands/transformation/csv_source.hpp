// The CSV source of a <Transformation>. Unlike the CSV driver, it wants every record as wide as the header.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/transformation/endpoint.hpp"

namespace scriptella::transformation {

// Called once, before the first row, on the thread that executes the job. It may throw.
using OnColumns = std::function<void(const std::vector<std::string>& names, bool hasRecords)>;

// A driver whose one query gives a string for each column. Throws Error for a bad value in the config.
Driver csvSourceDriver(const Endpoint& source, OnColumns onColumns);

}  // namespace scriptella::transformation
