// Loads the scripts and queries of a job whose properties and connections are loaded.
#pragma once

#include "job/loader.hpp"

namespace scriptella {

// Also adds the connections that the host supplies and the job uses without declaring them.
void loadElements(const XmlNode& root, Job& job, const LoadContext& context);

}  // namespace scriptella
