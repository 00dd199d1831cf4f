// Reads a file that is part of a job, such as an include, as valid UTF-8 without a byte-order mark.
#pragma once

#include <memory>
#include <string>

#include "io/encoding.hpp"
#include "value/buffer.hpp"
#include "value/waiter.hpp"

namespace scriptella {

class Files;

class TextFile {
 public:
  // Sees what the job has written to `path` so far, if `files` is given. If the file cannot be opened, throws an
  // Error that names it and whose first type is java.io.FileNotFoundException.
  TextFile(const std::string& path, const Encoding& encoding, Files* files);
  ~TextFile();

  // Appends some more whole characters. False at the end. Throws Error, with the line, for invalid bytes.
  bool readMore(Buffer& out, Waiter& waiter);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The file's bytes as they are. Fails as TextFile does.
std::string readWholeFile(const std::string& path, Files* files, Waiter& waiter);

// Replaces the file with `bytes`, whole, making missing folders. Where renaming cannot replace it, it is overwritten.
void replaceFile(const std::string& path, std::string_view bytes);

}  // namespace scriptella
