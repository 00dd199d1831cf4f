// The JSON driver as commands use it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "scriptella/driver.hpp"

namespace scriptella {

struct FlatOptions {
  bool noFrills = false;    // See FlattenRules.
  bool rowVariable = true;  // Without it, a row's values (Scope::values) are just the columns, in order.
  // Called between the passes, on the thread that executes the job, even if there are no records. It may throw.
  std::function<void(const std::vector<std::string>& names, std::uint64_t records)> onColumns{};
};

// The JSON driver with `flatten=true`. It reads the usual properties, and a query's text is empty, `.` or a path.
Driver flatJsonDriver(FlatOptions options);

}  // namespace scriptella
