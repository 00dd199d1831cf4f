// Reading a file, a pipe or standard input: decompressed, converted to UTF-8, and without a byte-order mark.
//
// The text is not validated. Bytes that are invalid in the encoding arrive as invalid UTF-8, whatever the encoding, so
// a reader checks for that alone, at the place where it knows the line (see Encoding::invalidBytesMessage). Any thread
// may open and read, one at a time. Errors name the file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/encoding.hpp"
#include "value/buffer.hpp"
#include "value/waiter.hpp"

namespace scriptella {

struct Snapshot;

// Something that can be opened for reading.
struct InputFile {
  // For messages: the path, or "standard input".
  [[nodiscard]] std::string label() const { return path.empty() ? "standard input" : path; }
  // The name without folders; empty for standard input.
  [[nodiscard]] std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }

  // The size in bytes; nothing for a pipe or a terminal. A file that cannot be opened has 0.
  [[nodiscard]] std::optional<std::uint64_t> size() const;
  // The same bytes, in a temporary file that can be read any number of times.
  [[nodiscard]] InputFile spooled(Waiter& waiter) const;
  // The same for any input. A regular file is not copied: it is held open, and read up to its present size.
  [[nodiscard]] InputFile pinned(Waiter& waiter) const;
  // The bytes as they are, compressed or not. Fails as Input does.
  [[nodiscard]] std::string rawBytes(Waiter& waiter) const;

  std::string path;                          // Empty for standard input.
  std::shared_ptr<const Snapshot> snapshot;  // If set, it is read in place of the path.
};

// Share `index` of `count`.
struct Share {
  // Whether item `number`, from 0, belongs to it when items are dealt out in turn.
  [[nodiscard]] bool has(std::uint64_t number) const noexcept { return count == 1 || number % count == index; }

  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

struct InputOptions {
  Encoding encoding;
  Share lines;            // Read only the lines that start in this share of the bytes. For plain UTF-8 files.
  bool useThread = true;  // Decompress a large file on a thread of its own.
};

class Input {
 public:
  // If the file cannot be opened, throws an Error whose first type is java.io.FileNotFoundException.
  Input(const InputFile& file, const InputOptions& options);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  // Appends up to `most` bytes and returns their count, which is 0 only at the end. It may cut a character, and it
  // gives fewer at the end, before an error, and when a pipe has no more at hand.
  std::size_t read(Buffer& out, std::size_t most, Waiter& waiter);

  // Whether it is a pipe or a terminal (BlockSource::Reading::MayStall).
  [[nodiscard]] bool mayStall() const noexcept;
  // Whether the last `read` was cut short because the next might have to wait (Block::inputPaused).
  [[nodiscard]] bool paused() const noexcept;
  // How much has been read, from 0 to 1; -1 if the size is unknown.
  [[nodiscard]] double fraction() const noexcept;

  // These two may run while another thread is in `read`.
  // The count of lines before this share, or 0. The first call reads them, so call it only for an error.
  [[nodiscard]] std::uint64_t linesBefore(Waiter& waiter) const;
  // The bytes that `text`, which was read from this input, has in the file's own encoding.
  [[nodiscard]] std::string originalBytes(std::string_view text) const;

  [[nodiscard]] const InputFile& file() const noexcept { return file_; }

 private:
  struct State;
  const InputFile file_;
  std::unique_ptr<State> state_;
};

}  // namespace scriptella
