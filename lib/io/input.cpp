// Opens an input and stacks its layers: file or pipe, decompression, reading ahead, decoding.
#include "io/input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "io/byte_source.hpp"
#include "io/compression.hpp"
#include "io/decoding.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

// A pipe's writer may be just about to send more. These bound the wait for it: each time, and for one `read` in all.
constexpr int kPipeGapMillis = 2;
constexpr std::chrono::milliseconds kPipeGatherTime{25};

// The bytes of an input as they are.
struct RawInput {
  std::unique_ptr<ByteSource> source;
  // The rest is for a regular file.
  const FileSource* position = nullptr;
  std::shared_ptr<const Snapshot> snapshot;
  std::uint64_t begin = 0, end = 0;

  void seek(std::uint64_t from, std::uint64_t to) {
    auto file = std::make_unique<FileSource>(snapshot, from, to);
    position = file.get();
    source = std::move(file);
    begin = from;
    end = std::min(end, to);
  }
};

// Runs `work`, and names the file in what it throws.
template <typename Work>
auto reading(const InputFile& file, const Work& work) {
  try {
    return work();
  } catch (const std::system_error& error) {
    throw readError(file.label(), error.code().message());
  } catch (const DamagedInput& error) {
    throw readError(file.label(), error.what());
  }
}

RawInput openRaw(const InputFile& file) try {
  RawInput raw{.snapshot = file.snapshot};
  std::uint64_t begin = 0;
  if (!raw.snapshot) {
    // Without O_NONBLOCK, opening a named pipe would wait blindly for its writer.
    Descriptor opened =
        file.path.empty() ? Descriptor::duplicate(STDIN_FILENO) : Descriptor::open(file.path, O_RDONLY | O_NONBLOCK);
    const mode_t mode = opened.status().st_mode;
    if (S_ISDIR(mode)) throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    if (!S_ISREG(mode)) return {pipeSource(std::move(opened))};
    if (file.path.empty()) begin = static_cast<std::uint64_t>(checked(::lseek(opened.get(), 0, SEEK_CUR)));
    raw.snapshot = std::make_shared<Snapshot>(Snapshot{std::move(opened)});
  }
  raw.end = std::min(raw.snapshot->file.size(), raw.snapshot->size);
  raw.seek(begin, Snapshot::kWhole);
  return raw;
} catch (const std::system_error& error) {
  throw typedError("cannot open " + file.label() + ": " + error.code().message(),
                   {"java.io.FileNotFoundException", "java.io.IOException"});
}

// Hands `visit` one chunk after another, for as long as it returns true.
template <typename Visit>
void forEachChunk(ByteSource& source, Waiter& waiter, const Visit& visit) {
  for (Buffer chunk; source.readInto(chunk, kReadBytes, waiter) > 0 && visit(chunk.view()); chunk.clear()) {
    waiter.checkpoint();
  }
}

// Where the first line of share `index` starts.
std::uint64_t startOfShare(const RawInput& raw, std::uint64_t index, std::uint64_t count, Waiter& waiter) {
  __extension__ using Wide = unsigned __int128;
  const auto cut = static_cast<std::uint64_t>(Wide{raw.end} * index / count);
  if (cut == 0) return 0;
  std::uint64_t start = cut - 1;
  FileSource source(raw.snapshot, start, raw.end);
  forEachChunk(source, waiter, [&](std::string_view chunk) {
    const std::size_t lineEnd = chunk.find('\n');
    start += lineEnd == std::string_view::npos ? chunk.size() : lineEnd + 1;
    return lineEnd == std::string_view::npos;
  });
  return start;
}

}  // namespace

std::optional<std::uint64_t> InputFile::size() const {
  if (snapshot) return snapshot->size;
  struct stat status {};
  if ((path.empty() ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) != 0) return 0;
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return std::nullopt;
  return static_cast<std::uint64_t>(status.st_size);
}

InputFile InputFile::spooled(Waiter& waiter) const {
  const RawInput raw = openRaw(*this);
  try {
    Snapshot copy{Descriptor::temporary()};
    forEachChunk(*raw.source, waiter, [&](std::string_view chunk) {
      copy.file.writeAll(chunk);
      return true;
    });
    copy.size = copy.file.size();
    return {path, std::make_shared<Snapshot>(std::move(copy))};
  } catch (const std::system_error& error) {
    throw Error("cannot copy " + label() + " to a temporary file: " + error.code().message());
  }
}

InputFile InputFile::pinned(Waiter& waiter) const {
  if (!size()) return spooled(waiter);
  const RawInput raw = openRaw(*this);
  return {path, std::make_shared<Snapshot>(Snapshot{Descriptor::duplicate(raw.snapshot->file.get()), raw.end})};
}

std::string InputFile::rawBytes(Waiter& waiter) const {
  const RawInput raw = openRaw(*this);
  std::string bytes;
  bytes.reserve(raw.end);
  reading(*this, [&] {
    forEachChunk(*raw.source, waiter, [&](std::string_view chunk) {
      bytes += chunk;
      return true;
    });
  });
  return bytes;
}

struct Input::State {
  void start(const InputFile& file, Waiter& waiter) {
    if (const Share lines = options.lines; lines.count > 1) {
      const std::uint64_t begin = startOfShare(raw, lines.index, lines.count, waiter);
      raw.seek(begin, startOfShare(raw, lines.index + 1, lines.count, waiter));
      shareStart = begin;
    }
    const Compression compression = compressionOf(file.path);
    std::unique_ptr<ByteSource> bytes = decompressed(std::move(raw.source), compression);
    if (compression != Compression::None && options.useThread && raw.end > kReadBytes) {
      bytes = readAhead(std::move(bytes));
    }
    const FileSource* const position = std::exchange(raw.position, nullptr);  // A failure destroys it.
    decoding =
        shareStart > 0 ? Decoding{std::move(bytes), "UTF-8"} : decode(std::move(bytes), options.encoding, waiter);
    raw.position = position;
  }

  void gather(Buffer& out, std::size_t goal, Waiter& waiter) {
    ByteSource& text = *decoding.text;
    out.room(goal - out.size());
    bool more = text.readInto(out, goal - out.size(), waiter) > 0;
    const auto deadline = std::chrono::steady_clock::now() + kPipeGatherTime;
    while (more) {
      paused = mayStall && !text.isReady(std::chrono::steady_clock::now() < deadline ? kPipeGapMillis : 0);
      more = !paused && out.size() < goal && text.readInto(out, goal - out.size(), waiter) > 0;
    }
  }

  const InputOptions options;
  RawInput raw;
  const bool mayStall = raw.snapshot == nullptr;
  Decoding decoding;
  std::uint64_t shareStart = 0;
  bool paused = false;
  std::exception_ptr failure;  // Thrown once the bytes before it have been delivered.
  std::mutex counting;
  std::optional<std::uint64_t> linesBefore;
};

Input::Input(const InputFile& file, const InputOptions& options)
    : file_(file), state_(new State{options, openRaw(file)}) {}

Input::~Input() = default;

std::size_t Input::read(Buffer& out, std::size_t most, Waiter& waiter) {
  State& state = *state_;
  if (state.failure) std::rethrow_exception(state.failure);
  const std::size_t before = out.size();
  state.paused = false;
  try {
    reading(file_, [&] {
      if (!state.decoding.text) state.start(file_, waiter);
      state.gather(out, before + most, waiter);
    });
  } catch (...) {
    state.failure = std::current_exception();
    if (out.size() == before) throw;
  }
  return out.size() - before;
}

bool Input::mayStall() const noexcept { return state_->mayStall; }

bool Input::paused() const noexcept { return state_->paused; }

double Input::fraction() const noexcept {
  const RawInput& raw = state_->raw;
  if (raw.position == nullptr) return -1;
  if (raw.position->offset() >= raw.end) return 1;
  return static_cast<double>(raw.position->offset() - raw.begin) / static_cast<double>(raw.end - raw.begin);
}

std::uint64_t Input::linesBefore(Waiter& waiter) const {
  if (state_->shareStart == 0) return 0;
  const std::lock_guard lock(state_->counting);
  if (!state_->linesBefore) {
    std::uint64_t lines = 0;
    FileSource source(state_->raw.snapshot, 0, state_->shareStart);
    reading(file_, [&] {
      forEachChunk(source, waiter, [&](std::string_view chunk) {
        lines += static_cast<std::uint64_t>(std::count(chunk.begin(), chunk.end(), '\n'));
        return true;
      });
    });
    state_->linesBefore = lines;
  }
  return *state_->linesBefore;
}

std::string Input::originalBytes(std::string_view text) const { return undecode(text, state_->decoding.encoding); }

}  // namespace scriptella
