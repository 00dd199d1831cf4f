// The scriptella program: runs what the command line asks for, and gives the exit status of docs/cli.md.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "command_line.hpp"
#include "console.hpp"
#include "options.hpp"
#include "signals.hpp"
#include "starter_job.hpp"

namespace scriptella::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kSucceeded = 0, kFailed = 1, kMissingInput = 2, kRejected = 3, kSignalled = 128;

int complain(int status, std::string message) {
  // A URL in the wrong place may hold a password.
  if (const std::size_t url = message.find("://"); url != std::string::npos) {
    message.replace(url, message.find('\n', url) - url, "://...");
  }
  say("scriptella: " + message);
  return status;
}

bool isFile(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return fs::exists(status) && !fs::is_directory(status);
}

std::string jobFileFor(const std::string& name) {
  const bool hasDot = name.find('.', name.rfind('/') + 1) != std::string::npos;
  return hasDot || isFile(name) ? name : name + ".etl.xml";
}

void checkReportSpares(const CommandLine& line, const std::vector<std::string>& files) {
  if (line.report.empty()) return;
  std::error_code ignored;
  const fs::path report = fs::absolute(line.report, ignored).lexically_normal();
  for (const std::string& file : files) {
    if (report == fs::absolute(file, ignored).lexically_normal() || fs::equivalent(line.report, file, ignored)) {
      throw UsageError("--report would overwrite " + file);
    }
  }
}

int statusOf(const ExecutionReport& report) {
  if (report.outcome == Outcome::Success) return kSucceeded;
  if (report.outcome == Outcome::Cancelled) return kSignalled + receivedSignal();
  return lostItsReader(report) ? kSignalled + SIGPIPE : kFailed;
}

ExecutionReport execute(EtlExecutor executor, const CommandLine& line, const std::string& name) {
  Console console(line, name);
  executor.setDryRun(line.dryRun);
  executor.setSuppressStatistics(line.noStatistics);
  const LogLevel level = line.debug ? LogLevel::Debug : line.quiet ? LogLevel::Warning : LogLevel::Info;
  executor.setLog([&](LogLevel kind, std::string_view message) { console.log(kind, message); }, level);
  ProgressIndicator progress;
  if (console.wantsProgress()) progress = [&](const Progress& now) { console.progress(now); };
  const CancelOnSignal cancelOnSignal(executor);
  ExecutionReport report = executor.executeReport(progress);
  console.finish(report);
  return report;
}

// Writes the report, if one was asked for, and gives the run's status.
int conclude(const ExecutionReport& report, const CommandLine& line) {
  const int status = statusOf(report);
  try {
    if (!line.report.empty()) report.writeTo(line.report);
  } catch (const Error& error) {
    return complain(status == kSucceeded ? kFailed : status, "no report in " + line.report + ": " + error.what());
  }
  return status;
}

int check(const std::string& file, const CommandLine& line) {
  const CheckResult result = EtlExecutor::fromFile(file, line.properties).check();
  for (const std::string& warning : result.warnings) say("warning: " + warning);
  if (result.error) say(result.error->text());
  const bool passed = !result.error && result.warnings.empty();
  if (!line.quiet) say(file + (passed ? " passed the check" : " failed the check"));
  return passed ? kSucceeded : kFailed;
}

int runJobs(const CommandLine& line) {
  std::vector<std::string> files;
  for (const std::string& name : line.operands) files.push_back(jobFileFor(name));
  if (files.empty()) files.emplace_back("etl.xml");
  checkReportSpares(line, files);
  int status = kSucceeded;
  for (const std::string& file : files) {
    if (isFile(file)) continue;
    status = complain(kMissingInput, "there is no job file " + file + (line.operands.empty() ? "; see --help" : ""));
  }
  if (status != kSucceeded) return status;
  for (const std::string& file : files) {
    if (receivedSignal() != 0 && &file != &files.front()) return kSignalled + receivedSignal();
    const int own = line.check ? check(file, line)
                               : conclude(execute(EtlExecutor::fromFile(file, line.properties), line, file), line);
    if (own > kSignalled) return own;
    status = std::max(status, own);
  }
  return status;
}

int runSqlFile(const CommandLine& line) {
  const std::string& file = line.executeSql.file;
  const ExecutionReport report = execute(executeSqlJob(line.executeSql, line.properties), line, file);
  const int status = conclude(report, line);
  if (report.outcome != Outcome::Success || line.quiet) return status;
  std::string summary = (line.dryRun ? "Rehearsed " : "Executed ") + file;
  if (report.metrics) {
    summary += ": " + counted(report.metrics->executedStatements.value_or(0), "statement") + ", " +
               counted(report.metrics->affectedRowsReported.value_or(0), "row") + " changed";
  }
  print(summary + "\n");
  return status;
}

int runCopy(const CommandLine& line) {
  CopyOptions options = line.copy;
  if (line.printJob) options.printJob = print;
  return conclude(execute(copyJob(options, line.properties), line, line.printJob ? "--print-job" : "copy"), line);
}

int runTemplate(const CommandLine& line) {
  if (!line.operands.empty()) return complain(kFailed, "--template has no named templates; give it no argument");
  const std::string file = writeStarterJob();
  if (!line.quiet) say("wrote " + file + " and its properties");
  return kSucceeded;
}

int run(const CommandLine& line) {
  if (line.help || line.version) {
    print(line.help ? helpFor(line.command) : std::string("Scriptella ") + version() + "\n");
    return kSucceeded;
  }
  if (line.command == Command::Jobs) return line.writeTemplate ? runTemplate(line) : runJobs(line);
  checkReportSpares(line, line.operands);
  if (line.command == Command::ExecuteSql) return runSqlFile(line);
  if (line.command == Command::Copy) return runCopy(line);
  return conclude(execute(flattenJob(line.flatten, line.properties), line, "flatten"), line);
}

// Otherwise a file that the job opens could take the place of a closed standard stream, and receive its messages.
void occupyStandardDescriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(number, F_GETFD) < 0) ::open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int runProgram(std::span<const char* const> arguments) {
  occupyStandardDescriptors();
  handleSignals();
  try {
    return run(parseCommandLine(arguments));
  } catch (const UsageError& error) {
    return complain(kRejected, error.what() + std::string("\nSee 'scriptella --help'."));
  } catch (const CommandError& error) {
    return complain(error.reason() == CommandError::Reason::MissingInput ? kMissingInput : kRejected, error.what());
  } catch (const std::exception& error) {
    return complain(kFailed, error.what());
  }
}

}  // namespace
}  // namespace scriptella::cli

int main(int count, char** words) { return scriptella::cli::runProgram({words + std::min(count, 1), words + count}); }
