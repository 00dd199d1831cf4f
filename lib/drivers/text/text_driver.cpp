#include "drivers/built_in.hpp"

namespace scriptella {

void registerTextDriver(Registry& /*registry*/) {}

}  // namespace scriptella
