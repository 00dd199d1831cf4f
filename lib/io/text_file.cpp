// Files that are read or replaced in one go.
#include "io/text_file.hpp"

#include <fcntl.h>

#include <algorithm>

#include "io/byte_source.hpp"
#include "io/destination.hpp"
#include "io/files.hpp"
#include "io/input.hpp"
#include "io/line_count.hpp"
#include "io/sink.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kMostCharacterBytes = 4;

InputFile locate(const std::string& path, Files* files) {
  return files != nullptr ? files->inputFile(path) : InputFile{path};
}

// The length of `bytes` without a last character that may be cut.
std::size_t withoutLastCharacter(std::string_view bytes) {
  for (std::size_t back = 1; back < kMostCharacterBytes && back <= bytes.size(); ++back) {
    if (static_cast<unsigned char>(bytes[bytes.size() - back]) >= 0xC0) return bytes.size() - back;
  }
  return bytes.size();
}

bool forbidsRenaming(const std::error_code& code) {
  using std::errc;
  return code == errc::permission_denied || code == errc::operation_not_permitted ||
         code == errc::device_or_resource_busy || code == errc::read_only_file_system;
}

void writeThrough(Destination destination, std::string_view bytes) {
  Unwatched unwatched;
  writeStream(destination.file(), bytes, unwatched);
  destination.sync();
  destination.publish();
}

}  // namespace

struct TextFile::State {
  Input input;
  Encoding encoding;
  std::string heldBack;
  std::size_t line = 1;
};

TextFile::TextFile(const std::string& path, const Encoding& encoding, Files* files)
    : state_(new State{Input(locate(path, files), {encoding}), encoding}) {}

TextFile::~TextFile() = default;

bool TextFile::readMore(Buffer& out, Waiter& waiter) {
  State& state = *state_;
  const std::size_t before = out.size();
  out.append(state.heldBack);
  const bool ended = state.input.read(out, kReadBytes, waiter) == 0;
  const std::string_view fresh = out.view().substr(before);
  const std::size_t whole = ended ? fresh.size() : withoutLastCharacter(fresh);
  const std::string_view valid = fresh.substr(0, validUtf8Prefix(fresh.substr(0, whole)));
  state.line += countLineFeeds(valid);
  if (valid.size() < whole) {
    throw readError(state.input.file().label(),
                    "line " + std::to_string(state.line) + ": " + state.encoding.invalidBytesMessage());
  }
  state.heldBack = fresh.substr(whole);
  out.truncate(before + whole);
  return !fresh.empty();
}

std::string readWholeFile(const std::string& path, Files* files, Waiter& waiter) {
  return locate(path, files).rawBytes(waiter);
}

void replaceFile(const std::string& path, std::string_view bytes) try {
  Unwatched unwatched;
  try {
    writeThrough(Destination(path, {}, unwatched), bytes);
  } catch (const std::system_error& error) {
    if (!forbidsRenaming(error.code())) throw;
    writeThrough(Destination(path, {.inPlace = true}, unwatched), bytes);
  }
} catch (const std::system_error& error) {
  throw writeError(path, error.code().message());
}

}  // namespace scriptella
