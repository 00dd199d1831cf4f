#include "drivers/built_in.hpp"

namespace scriptella {

void registerJsonDriver(Registry& /*registry*/) {}

}  // namespace scriptella
