// Formats and writes the program's messages.
#include "console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace scriptella::cli {
namespace {

constexpr std::uint64_t kNanosPerMilli = 1'000'000;
constexpr std::uint64_t kNanosPerSecond = 1000 * kNanosPerMilli;
constexpr std::uint64_t kLiveAfterNanos = kNanosPerSecond;
constexpr std::uint64_t kRedrawNanos = 100 * kNanosPerMilli;
constexpr std::size_t kBarWidth = 20;

void writeError(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string rightAligned(std::string text, std::size_t width, char fill = ' ') {
  return text.insert(0, width - std::min(width, text.size()), fill);
}

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string minutesAndSeconds(std::uint64_t nanos) {
  const std::uint64_t seconds = nanos / kNanosPerSecond;
  return rightAligned(std::to_string(seconds / 60), 2, '0') + ":" + rightAligned(std::to_string(seconds % 60), 2, '0');
}

std::string seconds(std::uint64_t nanos) {
  const std::uint64_t millis = nanos / kNanosPerMilli;
  return grouped(millis / 1000) + "." + rightAligned(std::to_string(millis % 1000), 3, '0') + " s";
}

std::string rate(std::uint64_t count, std::uint64_t nanos) {
  const double perSecond =
      static_cast<double>(count) * kNanosPerSecond / static_cast<double>(std::max<std::uint64_t>(nanos, 1));
  return grouped(static_cast<std::uint64_t>(perSecond)) + "/s";
}

bool isCapableTerminal() {
  const char* const kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminalWidth() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string tableOf(const std::vector<ElementMetrics>& elements) {
  std::size_t width = std::strlen("element");
  for (const ElementMetrics& element : elements) width = std::max(width, element.location.size());
  const auto row = [&](std::string name, std::initializer_list<std::string> cells) {
    constexpr std::size_t kCellWidth = 13;
    name.resize(width, ' ');
    for (const std::string& cell : cells) name += " " + rightAligned(cell, kCellWidth);
    return "  " + name + "\n";
  };
  std::string table = row("element", {"runs", "rows", "statements", "time"});
  for (const ElementMetrics& element : elements) {
    table +=
        row(element.location, {grouped(element.successfulExecutions + element.failedExecutions),
                               element.queryRowsEmitted > 0 ? grouped(element.queryRowsEmitted) : "-",
                               element.statements ? grouped(*element.statements) : "-", seconds(element.workingNanos)});
  }
  return table;
}

std::string_view wordsFor(Outcome outcome) {
  if (outcome == Outcome::Success) return "succeeded in ";
  return outcome == Outcome::Failed ? "failed after " : "was cancelled after ";
}

}  // namespace

void say(std::string_view line) { writeError(std::string(line) + "\n"); }

void print(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) throw Error(std::string("cannot write standard output: ") + std::strerror(errno));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return grouped(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

bool lostItsReader(const ExecutionReport& report) {
  if (!report.diagnostic) return false;
  const std::vector<std::string>& types = report.diagnostic->types;
  return std::find(types.begin(), types.end(), "scriptella.io.ClosedOutputException") != types.end();
}

Console::Console(const CommandLine& line, std::string name)
    : line_(line), name_(std::move(name)), live_(!line.quiet && !line.debug && isCapableTerminal()) {}

void Console::log(LogLevel level, std::string_view message) {
  eraseLiveLine();
  say((level == LogLevel::Warning ? "warning: " : "") + std::string(message));
}

void Console::progress(const Progress& progress) {
  if (line_.progressNanos && progress.elapsedNanos / *line_.progressNanos > intervalsReported_) {
    intervalsReported_ = progress.elapsedNanos / *line_.progressNanos;
    writeProgressLine(progress);
  }
  if (!live_) return;
  if (progress.usesStandardOutput && ::isatty(STDOUT_FILENO) == 1) {
    eraseLiveLine();  // The job's own output has the terminal.
    live_ = false;
    return;
  }
  if (progress.rows < std::exchange(lastRows_, progress.rows)) passStartNanos_ = lastNanos_;
  lastNanos_ = progress.elapsedNanos;
  const double fraction = progress.inputFraction.value_or(2);
  if (fraction < lastFraction_) {
    startFraction_ = fraction;
    startNanos_ = progress.elapsedNanos;
  }
  lastFraction_ = fraction;
  if (progress.elapsedNanos >= std::max(kLiveAfterNanos, lastDrawnNanos_ + kRedrawNanos)) drawLiveLine(progress);
}

void Console::writeProgressLine(const Progress& progress) {
  eraseLiveLine();
  const bool severalJobs = line_.command == Command::Jobs && line_.operands.size() > 1;
  say("[" + minutesAndSeconds(progress.elapsedNanos) + "] " + grouped(progress.statements) + " statements | " +
      rate(progress.statements, progress.elapsedNanos) + (severalJobs ? " | " + name_ : ""));
}

void Console::drawLiveLine(const Progress& progress) {
  const std::uint64_t count = progress.rows > 0 ? progress.rows : progress.statements;
  std::string text = minutesAndSeconds(progress.elapsedNanos) + "  ";
  const double fraction = std::clamp(progress.inputFraction.value_or(0), 0.0, 1.0);
  if (progress.inputFraction) {
    std::string bar(static_cast<std::size_t>(fraction * kBarWidth), '#');
    bar.resize(kBarWidth, '.');
    text += "[" + bar + "] " + std::to_string(static_cast<int>(fraction * 100)) + "%  ";
  }
  text += counted(count, progress.rows > 0 ? "row" : "statement") + "  " +
          rate(count, progress.elapsedNanos - passStartNanos_);
  if (fraction > startFraction_) {
    const double left =
        static_cast<double>(progress.elapsedNanos - startNanos_) * (1 - fraction) / (fraction - startFraction_);
    text += "  " + minutesAndSeconds(static_cast<std::uint64_t>(std::min(left, 1e18))) + " left";
  }
  // The cursor goes back to the start, so that output from elsewhere does not begin in mid-line.
  writeError(text.substr(0, terminalWidth() - 1) + "\x1B[K\r");
  drawn_ = true;
  lastDrawnNanos_ = progress.elapsedNanos;
}

void Console::eraseLiveLine() {
  if (std::exchange(drawn_, false)) writeError("\x1B[K");
}

void Console::finish(const ExecutionReport& report) {
  eraseLiveLine();
  if (lostItsReader(report)) return;
  if (!line_.quiet && !report.elements.empty()) writeError(tableOf(report.elements));
  if (report.outcome == Outcome::Failed && report.diagnostic) say(report.diagnostic->text());
  if (line_.quiet && report.outcome != Outcome::Cancelled) return;
  say(name_ + " " + std::string(wordsFor(report.outcome)) + seconds(report.elapsedNanos) +
      (report.dryRun ? " (dry run: nothing was kept)" : ""));
}

}  // namespace scriptella::cli
