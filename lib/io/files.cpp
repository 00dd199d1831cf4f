// Lets the queries of a run find its standard input and its own outputs.
#include "io/files.hpp"

#include "io/input.hpp"
#include "io/open_outputs.hpp"
#include "io/output.hpp"
#include "io/path.hpp"
#include "scriptella/errors.hpp"

namespace scriptella {

struct Files::State {
  OpenOutputs outputs;
  InputFile copy;
  std::optional<std::vector<std::string>> matches;
  bool standardInputTaken = false;
};

Files::Files(bool dryRun, Waiter& waiter, Files* caller)
    : state_(caller != nullptr ? caller->state_ : std::make_shared<State>(State{{dryRun, waiter}})) {}

Files::~Files() = default;

OpenOutputs& Files::outputs() noexcept { return state_->outputs; }

void Files::flushInPlace() {
  for (Output* const output : outputs().inPlace) output->flushIfIdle();
}

bool Files::usesStandardOutput() const noexcept { return state_->outputs.standardOutput != nullptr; }

InputFile Files::inputFile(const std::string& path) {
  if (path == state_->copy.path) return state_->copy;
  const OpenOutputs& open = outputs();
  if (open.writing.empty() && open.rehearsed.empty()) return {path};
  const std::string real = realPath(path);
  if (const auto found = open.writing.find(real); found != open.writing.end()) return {path, found->second->snapshot()};
  const auto found = open.rehearsed.find(real);
  return {path, found != open.rehearsed.end() ? found->second : nullptr};
}

std::vector<std::string> Files::unpublishedPaths() const {
  std::vector<std::string> paths;
  for (const auto& entry : state_->outputs.writing) paths.push_back(entry.first);
  for (const auto& entry : state_->outputs.rehearsed) paths.push_back(entry.first);
  return paths;
}

InputFile Files::takeStandardInput() {
  if (state_->copy.snapshot && state_->copy.path.empty()) return state_->copy;
  if (std::exchange(state_->standardInputTaken, true)) {
    throw Error("standard input can be read only once; to query it again, save it to a file");
  }
  return {};
}

std::vector<std::string> Files::matchesOf(const std::string& pattern, const std::string& folder) const {
  return state_->matches ? *state_->matches : matchFiles(pattern, folder);
}

void Files::supplyCopy(const InputFile& copy) { state_->copy = copy; }

void Files::supplyMatches(std::vector<std::string> paths) { state_->matches = std::move(paths); }

}  // namespace scriptella
