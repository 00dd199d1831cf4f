#include "engine/execution_id.hpp"

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace scriptella {

std::string newExecutionId() { return boost::uuids::to_string(boost::uuids::random_generator()()); }

}  // namespace scriptella
