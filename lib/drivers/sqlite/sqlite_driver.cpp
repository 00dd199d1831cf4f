#include "drivers/built_in.hpp"

namespace scriptella {

void registerSqliteDriver(Registry& /*registry*/) {}

}  // namespace scriptella
