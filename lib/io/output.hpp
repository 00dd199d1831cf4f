// Writing records to a file or to standard output: framed, converted from UTF-8, compressed as the name says, and
// published whole. Only the thread that executes the job uses it. Every error names the file and is fatal.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/encoding.hpp"

namespace scriptella {

class Files;
struct Snapshot;

// What a format puts around its records, in UTF-8.
struct Framing {
  std::string opening;    // Before the first record: `[`, or a byte-order mark. Left out when appending to content.
  std::string separator;  // Between two records.
  std::string closing;    // After the last one.
  std::string whenEmpty;  // The whole of an output without records.
};

struct OutputOptions {
  Encoding encoding;
  Framing framing;
  bool inPlace = false;  // Write to the destination itself. Pipes and devices always are.
  bool append = false;   // Keep what the destination holds.
};

class Output {
 public:
  // An empty `path` is standard output. `files` must outlive the output.
  Output(const std::string& path, OutputOptions options, Files& files);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  // Unless it was published, the destination is as it was; or, written in place, it has the records so far.
  ~Output();

  // `record` has passed Encoding::checkWritable.
  void write(std::string_view record);
  // Hands on what is buffered.
  void flush();
  // Does all that is likely to fail, such as syncing. No record may follow.
  void finish();
  // Finishes, and moves the file into place. In a dry run only the rest of the job sees it there.
  void publish();

  // For Files: flushes, unless it is in the middle of writing or has failed.
  void flushIfIdle();
  // The records so far as a complete document.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scriptella
