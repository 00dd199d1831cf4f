// The identity of a run.
#pragma once

#include <string>

namespace scriptella {

// A random UUID in lower case.
std::string newExecutionId();

}  // namespace scriptella
