#include "drivers/built_in.hpp"

namespace scriptella {

void registerJexlDriver(Registry& /*registry*/) {}

}  // namespace scriptella
