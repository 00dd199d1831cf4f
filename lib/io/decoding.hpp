// From a file's own encoding to UTF-8.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/byte_source.hpp"
#include "io/encoding.hpp"

namespace scriptella {

struct Decoding {
  std::unique_ptr<ByteSource> text;
  std::string encoding;  // With its byte order settled.
};

// Reads the start of `bytes` to drop a byte-order mark. Throws DamagedInput if the start shows that it is something
// else than text in that encoding. Each byte that is invalid in it becomes a sequence that is invalid in UTF-8.
Decoding decode(std::unique_ptr<ByteSource> bytes, const Encoding& encoding, Waiter& waiter);

// The bytes from which `text` was decoded.
std::string undecode(std::string_view text, const std::string& encoding);

// The name of `encoding` with the byte order that it has without a mark.
std::string withByteOrder(const Encoding& encoding);

}  // namespace scriptella
