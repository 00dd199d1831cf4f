#include "drivers/built_in.hpp"

namespace scriptella {

void registerPostgreSqlDriver(Registry& /*registry*/) {}

}  // namespace scriptella
