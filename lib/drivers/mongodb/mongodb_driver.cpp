#include "drivers/built_in.hpp"

namespace scriptella {

void registerMongoDbDriver(Registry& /*registry*/) {}

}  // namespace scriptella
