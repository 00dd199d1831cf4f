// Whether a scheduler may run a job again when it does not know how the first run ended.
#pragma once

#include "job/job.hpp"

namespace scriptella {

// True if the job writes only files that are published whole, and reads none of them. In doubt, false.
bool isRepeatable(const Job& job);

}  // namespace scriptella
