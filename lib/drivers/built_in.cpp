#include "drivers/built_in.hpp"

namespace scriptella {

Registry Registry::builtIn() {
  Registry registry;
  registerSqliteDriver(registry);
#ifdef SCRIPTELLA_WITH_POSTGRESQL
  registerPostgreSqlDriver(registry);
#endif
#ifdef SCRIPTELLA_WITH_MONGODB
  registerMongoDbDriver(registry);
#endif
  registerJsonDriver(registry);
  registerCsvDriver(registry);
  registerTextDriver(registry);
  registerJexlDriver(registry);
  registerSubJobDriver(registry);
  return registry;
}

}  // namespace scriptella
