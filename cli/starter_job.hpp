// `--template`: a job to start from.
#pragma once

#include <string>

namespace scriptella::cli {

// Writes a job and its properties in the working directory, under the first names that are both free.
// Returns the job's name. Throws Error.
std::string writeStarterJob();

}  // namespace scriptella::cli
