#include "drivers/built_in.hpp"

namespace scriptella {

void registerSubJobDriver(Registry& /*registry*/) {}

}  // namespace scriptella
