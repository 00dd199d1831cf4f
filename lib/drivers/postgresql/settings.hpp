// The settings that a session starts with.
#pragma once

#include <string>

#include "drivers/postgresql/session.hpp"
#include "drivers/sql/options.hpp"

namespace scriptella::postgresql {

// The statements that give a session the job's time zone, the connection's options, and the formats that the driver
// reads. They are not sent with the login, where a pooler would refuse them and PGTZ would win over them.
std::string settingsFor(const Session& session, const Target& target, sql::Isolation isolation, const TimeZone& zone);

}  // namespace scriptella::postgresql
