#include "drivers/built_in.hpp"

namespace scriptella {

void registerCsvDriver(Registry& /*registry*/) {}

}  // namespace scriptella
