// The calls to zlib and libzstd.
#include "io/compression.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include "io/byte_source.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr int kGzipMemoryLevel = 8;
// A third of the time of gzip's default level, for a fifth more bytes.
constexpr int kGzipLevel = 3;
// Two thirds of the time of the default level, and on records hardly more bytes.
constexpr int kZstdLevel = 1;
// zlib counts in 32 bits.
constexpr std::size_t kMostStepBytes = std::size_t{1} << 30;

// What the two formats share: feeding the library, and telling a clean end from a cut one.
class Decompressor : public ByteSource {
 public:
  std::size_t read(char* into, std::size_t most, Waiter& waiter) final {
    most = std::min(most, kMostStepBytes);
    while (fault_.empty()) {
      if (unread_.empty() && !mayHoldMore_ && !refill(waiter)) return 0;
      const std::size_t count = step(into, most);
      mayHoldMore_ = count == most && !atMemberEnd_;
      if (count > 0) return count;
    }
    throw DamagedInput("it is damaged, or not a " + format_ + " file as its name says (" + fault_ + ")");
  }
  bool isReady(int millis) final { return !unread_.empty() || mayHoldMore_ || source_->isReady(millis); }

 protected:
  Decompressor(std::unique_ptr<ByteSource> source, std::string format)
      : source_(std::move(source)), format_(std::move(format)) {}

  // Decompresses from `unread_`, and sets `atMemberEnd_` or `fault_`.
  virtual std::size_t step(char* into, std::size_t most) = 0;

  std::string_view unread_;
  bool atMemberEnd_ = false;
  std::string fault_;

 private:
  bool refill(Waiter& waiter) {
    waiter.checkpoint();
    packed_.clear();
    source_->readInto(packed_, kReadBytes, waiter);
    unread_ = packed_.view();
    if (unread_.empty() && !atMemberEnd_) throw DamagedInput("the " + format_ + " data is cut short");
    return !unread_.empty();
  }

  const std::unique_ptr<ByteSource> source_;
  const std::string format_;
  Buffer packed_;
  bool mayHoldMore_ = false;
};

// Runs `code`, which is inflate or deflate, once. Removes what it took from `in` and advances `to`.
int runZlib(int (*code)(z_streamp, int), z_stream& stream, int flush, std::string_view& in, char*& to,
            std::size_t room) {
  stream.next_in = reinterpret_cast<const Bytef*>(in.data());
  const std::size_t offered = std::min(in.size(), kMostStepBytes);
  stream.avail_in = static_cast<uInt>(offered);
  stream.next_out = reinterpret_cast<Bytef*>(to);
  stream.avail_out = static_cast<uInt>(room);
  const int result = code(&stream, offered == in.size() ? flush : Z_NO_FLUSH);
  if (result == Z_MEM_ERROR) throw std::bad_alloc();
  in.remove_prefix(offered - stream.avail_in);
  to += room - stream.avail_out;
  return result;
}

class GzipSource final : public Decompressor {
 public:
  explicit GzipSource(std::unique_ptr<ByteSource> source) : Decompressor(std::move(source), "gzip") {
    if (inflateInit2(&stream_, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  std::size_t step(char* into, std::size_t most) override {
    if (atMemberEnd_) {
      // As for gzip itself, zeros after a member are padding.
      unread_.remove_prefix(std::min(unread_.find_first_not_of('\0'), unread_.size()));
      if (unread_.empty()) return 0;
      inflateReset(&stream_);
    }
    char* end = into;
    const int result = runZlib(inflate, stream_, Z_NO_FLUSH, unread_, end, most);
    atMemberEnd_ = result == Z_STREAM_END;
    if (result != Z_OK && result != Z_BUF_ERROR && !atMemberEnd_) {
      fault_ = stream_.msg != nullptr ? stream_.msg : zError(result);
    }
    return static_cast<std::size_t>(end - into);
  }

  z_stream stream_{};
};

class ZstdSource final : public Decompressor {
 public:
  explicit ZstdSource(std::unique_ptr<ByteSource> source) : Decompressor(std::move(source), "zstd") {
    if (!context_) throw std::bad_alloc();
  }

 private:
  std::size_t step(char* into, std::size_t most) override {
    ZSTD_inBuffer in{unread_.data(), unread_.size(), 0};
    ZSTD_outBuffer out{into, most, 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
      throw DamagedInput("its zstd window is over the limit of 128 MiB; compress it again without --long");
    }
    if (ZSTD_isError(result) != 0) fault_ = ZSTD_getErrorName(result);
    atMemberEnd_ = result == 0;
    unread_.remove_prefix(in.pos);
    return out.pos;
  }

  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class GzipCompressor final : public Compressor {
 public:
  GzipCompressor() {
    if (deflateInit2(&stream_, kGzipLevel, Z_DEFLATED, kGzipWindowBits, kGzipMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~GzipCompressor() override { deflateEnd(&stream_); }

  void compress(std::string_view bytes, bool endMember, Buffer& out) override {
    for (int result = Z_OK; endMember ? result != Z_STREAM_END : !bytes.empty();) {
      char* end = out.room(kReadBytes);
      result = runZlib(deflate, stream_, endMember ? Z_FINISH : Z_NO_FLUSH, bytes, end, kReadBytes);
      out.extendTo(end);
    }
    if (endMember) deflateReset(&stream_);
  }

 private:
  z_stream stream_{};
};

class ZstdCompressor final : public Compressor {
 public:
  ZstdCompressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, kZstdLevel);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void compress(std::string_view bytes, bool endMember, Buffer& out) override {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    for (std::size_t owed = 1; endMember ? owed != 0 : in.pos < in.size;) {
      char* const room = out.room(kReadBytes);
      ZSTD_outBuffer packed{room, kReadBytes, 0};
      owed = ZSTD_compressStream2(context_.get(), &packed, &in, endMember ? ZSTD_e_end : ZSTD_e_continue);
      // With valid parameters, nothing else can go wrong.
      if (ZSTD_isError(owed) != 0) throw std::bad_alloc();
      out.extendTo(room + packed.pos);
    }
  }

 private:
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

}  // namespace

Compression compressionOf(std::string_view name) noexcept {
  if (endsWithIgnoringCase(name, ".gz")) return Compression::Gzip;
  return endsWithIgnoringCase(name, ".zst") ? Compression::Zstd : Compression::None;
}

std::unique_ptr<ByteSource> decompressed(std::unique_ptr<ByteSource> source, Compression compression) {
  if (compression == Compression::Gzip) return std::make_unique<GzipSource>(std::move(source));
  if (compression == Compression::Zstd) return std::make_unique<ZstdSource>(std::move(source));
  return source;
}

std::unique_ptr<Compressor> Compressor::make(Compression compression) {
  if (compression == Compression::Gzip) return std::make_unique<GzipCompressor>();
  if (compression == Compression::Zstd) return std::make_unique<ZstdCompressor>();
  return nullptr;
}

}  // namespace scriptella
