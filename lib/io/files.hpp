// The files of one job's run: standard input and output, and the outputs that are not published yet.
// Only the thread that executes the job uses it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "value/waiter.hpp"

namespace scriptella {

struct InputFile;
struct OpenOutputs;

class Files {
 public:
  // A sub-job shares the standard streams of its `caller`, and reads what that has written.
  Files(bool dryRun, Waiter& waiter, Files* caller);
  ~Files();

  // Hands on what outputs that are written in place have buffered. The engine calls it a few times a second, from
  // within Waiter::checkpoint, and at the end of the job, also after a failure.
  void flushInPlace();
  // For Progress::usesStandardOutput.
  [[nodiscard]] bool usesStandardOutput() const noexcept;

  // The file, or what the job has written to it so far as a complete document.
  [[nodiscard]] InputFile inputFile(const std::string& path);
  // The real paths of the files that the job has written but that others cannot see.
  [[nodiscard]] std::vector<std::string> unpublishedPaths() const;

  // Throws Error the second time, unless a copy was supplied.
  [[nodiscard]] InputFile takeStandardInput();
  // What matchFiles gives, unless matches were supplied.
  [[nodiscard]] std::vector<std::string> matchesOf(const std::string& pattern, const std::string& folder) const;

  // For a job that must read just what an earlier one did. Queries read `copy`, from InputFile::pinned, in place of
  // what it was made from; and any pattern stands for `paths`.
  void supplyCopy(const InputFile& copy);
  void supplyMatches(std::vector<std::string> paths);

 private:
  friend class Output;
  struct State;
  [[nodiscard]] OpenOutputs& outputs() noexcept;

  std::shared_ptr<State> state_;
};

}  // namespace scriptella
