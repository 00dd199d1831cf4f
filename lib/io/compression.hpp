// gzip and Zstandard, as streams of one or more members.
#pragma once

#include <memory>
#include <string_view>

#include "value/buffer.hpp"

namespace scriptella {

class ByteSource;

enum class Compression { None, Gzip, Zstd };

// By the end of the name, in any case.
Compression compressionOf(std::string_view name) noexcept;

// Throws DamagedInput for bytes that are cut short, damaged or not of that format.
std::unique_ptr<ByteSource> decompressed(std::unique_ptr<ByteSource> source, Compression compression);

class Compressor {
 public:
  // Null for no compression.
  static std::unique_ptr<Compressor> make(Compression compression);
  virtual ~Compressor() = default;

  // After `endMember`, all that was appended to `out` so far is a valid file, and later bytes start another member.
  virtual void compress(std::string_view bytes, bool endMember, Buffer& out) = 0;
};

}  // namespace scriptella
