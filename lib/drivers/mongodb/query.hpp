// Queries: each document is the row `row`, and its top-level fields are variables.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "driver/query.hpp"
#include "drivers/mongodb/operation.hpp"
#include "drivers/mongodb/server.hpp"

namespace scriptella::mongodb {

// The CompiledConnection::store of every connection: two URLs that differ may still lead to one server.
constexpr std::string_view kStore = "mongodb";

// Throws Error for an operation that gives no rows or, in a dry run, may write.
std::unique_ptr<PreparedQuery> makeQuery(std::vector<std::unique_ptr<Operation>> operations, Server& server,
                                         Waiter& waiter, bool dryRun);

}  // namespace scriptella::mongodb
