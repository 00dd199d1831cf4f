// Lets the engine use a connection that implements only the public, row-by-row interface.
#pragma once

#include <memory>

#include "driver/connection.hpp"

namespace scriptella {

std::unique_ptr<CompiledConnection> adaptHostConnection(std::unique_ptr<Connection> connection,
                                                        const ConnectionConfig& config);

}  // namespace scriptella
