// Each built-in driver's registration. They are called by name: a static link drops files that nothing refers to.
#pragma once

#include "scriptella/driver.hpp"

namespace scriptella {

void registerCsvDriver(Registry& registry);
void registerJexlDriver(Registry& registry);
void registerJsonDriver(Registry& registry);
void registerMongoDbDriver(Registry& registry);
void registerPostgreSqlDriver(Registry& registry);
void registerSqliteDriver(Registry& registry);
void registerSubJobDriver(Registry& registry);
void registerTextDriver(Registry& registry);

}  // namespace scriptella
