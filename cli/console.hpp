// What the program says about one run, on standard error: messages, progress, and how it ended.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "command_line.hpp"
#include "scriptella/executor.hpp"

namespace scriptella::cli {

// Writes a line to standard error.
void say(std::string_view line);
// Writes to standard output. Throws Error if it cannot, unless the reader has just stopped reading.
void print(std::string_view text);

// `1 row`, `1,200 rows`.
std::string counted(std::uint64_t count, std::string_view noun);

// Whether the run failed only because the reader of standard output went away, as in `| head`.
bool lostItsReader(const ExecutionReport& report);

class Console {
 public:
  // `name` is what the run is called in messages.
  Console(const CommandLine& line, std::string name);

  void log(LogLevel level, std::string_view message);
  [[nodiscard]] bool wantsProgress() const noexcept { return live_ || line_.progressNanos; }
  void progress(const Progress& progress);
  void finish(const ExecutionReport& report);

 private:
  void writeProgressLine(const Progress& progress);
  void drawLiveLine(const Progress& progress);
  void eraseLiveLine();

  const CommandLine& line_;
  const std::string name_;
  bool live_;
  bool drawn_ = false;
  std::uint64_t intervalsReported_ = 0;
  std::uint64_t lastDrawnNanos_ = 0;
  // Where the current input's fraction was first seen, from which the time left is estimated.
  double startFraction_ = 0, lastFraction_ = 2;
  std::uint64_t startNanos_ = 0;
  // The counts start afresh once `copy` has learnt the columns, and so does the rate.
  std::uint64_t lastRows_ = 0, lastNanos_ = 0, passStartNanos_ = 0;
};

}  // namespace scriptella::cli
