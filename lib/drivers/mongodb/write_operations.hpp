// The operations that change documents and give no rows. Each throws Error for `data` of the wrong shape.
#pragma once

#include <memory>

#include "drivers/mongodb/written.hpp"

namespace scriptella::mongodb {

std::unique_ptr<Operation> compileInsert(const Written& written);
std::unique_ptr<Operation> compileSave(const Written& written);
std::unique_ptr<Operation> compileUpdate(const Written& written);
std::unique_ptr<Operation> compileRemove(const Written& written);

}  // namespace scriptella::mongodb
