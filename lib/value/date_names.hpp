// The English names that date patterns write and read.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace scriptella {

constexpr std::array<std::string_view, 12> kMonthNames = {"January",   "February", "March",    "April",
                                                          "May",       "June",     "July",     "August",
                                                          "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> kWeekdayNames = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                           "Thursday", "Friday", "Saturday"};
constexpr std::array<std::string_view, 2> kHalfDayNames = {"AM", "PM"};
constexpr std::array<std::string_view, 2> kEraNames = {"AD", "BC"};

// A short name is this much of the full one.
constexpr std::size_t kShortNameLength = 3;

}  // namespace scriptella
