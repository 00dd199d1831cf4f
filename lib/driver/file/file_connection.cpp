// The life of a file connection: which files a query reads, and when the output is opened and published.
#include "driver/file/file_connection.hpp"

#include <algorithm>

#include "driver/file/rejects.hpp"
#include "io/path.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

Encoding encodingOf(const ConnectionConfig& config) {
  const std::string name = config.text("encoding");
  return trimmed(name).empty() ? Encoding() : Encoding::named(name);
}

}  // namespace

FileConnection::FileConnection(const ConnectionConfig& config)
    : CompiledConnection(config),
      config_(config),
      path_(config.url.empty() ? std::string() : config.path()),
      encoding_(encodingOf(config)),
      onEmpty_(onEmptyOf(config)),
      flush_(config.flag("flush", false)),
      inPlace_(!config.flag("atomic", true) || flush_),
      append_(config.flag("append", false)),
      partitioned_(config.flag("partitioned", false)) {
  if (trimmed(config.text("rejects")).empty()) return;
  rejects_ = std::make_unique<Rejects>(config);
  checkOwnFile("rejects", rejects_->path());
}

FileConnection::~FileConnection() = default;

FileConnection::OnEmpty FileConnection::onEmptyOf(const ConnectionConfig& config) {
  const std::string choice = lowerAscii(trimmed(config.text("on_empty")));
  if (choice.empty() || choice == "write") return OnEmpty::Write;
  if (choice == "keep") return OnEmpty::Keep;
  if (choice == "fail") return OnEmpty::Fail;
  throw Error("the property 'on_empty' must be write, keep or fail, not " + inQuotes(config.text("on_empty")));
}

void FileConnection::checkOwnFile(std::string_view property, const std::string& path) const {
  const std::vector<std::string>& varying = config_.variesByShare;
  if (run().partition().count == 1 || std::find(varying.begin(), varying.end(), property) != varying.end()) return;
  if (path.empty() || isStream(path)) return;
  throw Error("every share of the job would write " + path + "; put ${partition.index} in its " + inQuotes(property))
      .markFatal();
}

Output& FileConnection::openOutput() {
  checkOwnFile("url", path_);
  output_ = std::make_unique<Output>(path_, OutputOptions{encoding_, framing_, inPlace_, append_}, run().files());
  return *output_;
}

Applied FileConnection::apply(Effects effects, bool /*recoverable*/) {
  Applied applied;
  try {
    Output& out = output();
    for (const Effect* const effect : effects) {
      out.write(effect->bytes());
      if (flush_) out.flush();
      ++applied.count;
    }
  } catch (Error& error) {
    applied.error = error.markFatal();
  }
  return applied;
}

void FileConnection::expectOutput() {
  if (!std::exchange(outputExpected_, true)) checkOwnFile("url", path_);
}

void FileConnection::prepareCommit() {
  if (!output_ && outputExpected_ && onEmpty_ != OnEmpty::Keep) {
    if (onEmpty_ == OnEmpty::Fail) {
      throw Error("nothing was written to " + (path_.empty() ? "standard output" : path_) + ", and on_empty=fail");
    }
    openOutput();
  }
  if (output_) output_->finish();
  if (rejects_) rejects_->prepareCommit();
}

void FileConnection::commit() {
  if (rejects_) rejects_->commit();
  if (output_) output_->publish();
  output_.reset();
  outputExpected_ = false;
}

void FileConnection::rollback() {
  output_.reset();
  rejects_.reset();
}

std::vector<InputFile> FileConnection::matches() const {
  const std::string& folder = config_.jobFolder;
  if (rejects_ && matchesPattern(path_, folder, rejects_->path())) {
    throw Error("the pattern " + inQuotes(config_.url) + " matches the rejects file " + rejects_->path());
  }
  std::vector<std::string> paths = run().files().matchesOf(path_, folder);
  for (const std::string& path : run().files().unpublishedPaths()) {
    if (!pathExists(path) && matchesPattern(path_, folder, path)) paths.push_back(spelledLike(path_, folder, path));
  }
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  if (paths.empty()) {
    throw typedError("no file matches the pattern '" + config_.url + "'",
                     {"java.io.FileNotFoundException", "java.io.IOException"});
  }
  std::vector<InputFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back(run().files().inputFile(path));
  return files;
}

FileInputs FileConnection::inputs(FileInputs::Cut cut, bool wholeInput) {
  Share share;
  if (partitioned_ && !wholeInput) share = {run().partition().index, run().partition().count};
  std::vector<InputFile> files{path_.empty() ? run().files().takeStandardInput() : run().files().inputFile(path_)};
  if (!files.front().snapshot && isPattern(path_, config_.jobFolder)) {
    files.clear();
    std::uint64_t number = 0;
    for (InputFile& file : matches()) {
      if (share.has(number++)) files.push_back(std::move(file));
    }
    share = {};
  } else if (rejects_ && !path_.empty() && realPath(path_) == realPath(rejects_->path())) {
    throw Error("the rejects file would replace the input " + path_);
  }
  if (rejects_) rejects_->open();
  return {std::move(files), {.encoding = encoding_, .useThread = run().threads() > 1}, share, cut};
}

void FileConnection::reject(const UnreadableRecord& record) { rejects_->add(record); }

}  // namespace scriptella
