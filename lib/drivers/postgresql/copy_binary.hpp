// COPY's binary format, which spares the server from parsing.
#pragma once

#include <cstdint>
#include <string_view>

#include "drivers/postgresql/types.hpp"
#include "scriptella/value.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella::postgresql {

void appendBinaryHeader(Buffer& out);
void appendBinaryRowStart(Buffer& out, std::size_t fieldCount);
void appendBinaryTrailer(Buffer& out);

// Appends exactly what the server would make of the value's text, for a value that `fillsAsText` the type.
// False, with anything appended, for other types and for any spelling but the plainest: those are the server's to read.
bool appendBinaryField(Buffer& out, const Value& value, const Type& type, const TimeZone& zone, Buffer& scratch);

}  // namespace scriptella::postgresql
