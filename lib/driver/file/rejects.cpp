// Writes, counts and publishes rejected records.
#include "driver/file/rejects.hpp"

#include "io/path.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/text.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

constexpr std::uint64_t kDefaultLimit = 100;

Buffer lineFor(const UnreadableRecord& record) {
  Buffer line;
  line.append(R"({"file":)");
  if (record.file.sourceName.isNull()) {
    line.append("null");
  } else {
    appendJsonString(line, record.file.sourceName.chars());
  }
  line.append(R"(,"line":)" + std::to_string(record.line) + R"(,"error":)");
  appendJsonString(line, withValidUtf8(record.cause));
  if (isValidUtf8(record.text)) {
    line.append(R"(,"text":)");
    appendJsonString(line, record.text);
  } else {
    line.append(R"(,"base64":")");
    appendBase64(line, record.file.input.originalBytes(record.text));
    line.append('"');
  }
  line.append("}\n");
  return line;
}

}  // namespace

struct Rejects::SharedFile {
  // Once published, it is opened again to take more.
  Output& output() {
    if (!open) open = std::make_unique<Output>(path, OutputOptions{.append = published}, files);
    return *open;
  }
  void publish() {
    if (!open) return;
    open->publish();
    open.reset();
    published = true;
  }

  const std::string path;
  Files& files;
  bool& published;  // By this job.
  std::unique_ptr<Output> open;
};

struct Rejects::SharedFiles {
  struct Entry {
    std::weak_ptr<SharedFile> file;
    bool published = false;
  };
  std::map<std::string, Entry> byRealPath;
};

Rejects::Rejects(const ConnectionConfig& config)
    : run_(*config.run),
      path_(resolveFileUrl(trimmed(config.text("rejects")), config.jobFolder)),
      limit_(config.count("max_rejects", kDefaultLimit)) {}

void Rejects::open() {
  if (file_) return;
  SharedFiles::Entry& entry = run_.shared<SharedFiles>().byRealPath[realPath(path_)];
  file_ = entry.file.lock();
  if (!file_) entry.file = file_ = std::make_shared<SharedFile>(SharedFile{path_, run_.files(), entry.published});
  file_->output();
}

void Rejects::add(const UnreadableRecord& record) {
  const InputFile& source = record.file.input.file();
  std::uint64_t& lastLine = lastLines_[source.path];
  if (record.line > lastLine) {
    lastLine = record.line;
    open();
    file_->output().write(lineFor(record).view());
    run_.countRejected();
    ++count_;
  }
  if (count_ <= limit_) return;
  file_->publish();
  throw typedError(source.label() + " line " + std::to_string(record.line) + ": " + std::string(record.cause) +
                       "; that is more unreadable records than max_rejects=" + std::to_string(limit_) +
                       " allows. They are in " + path_,
                   {kTooManyRejectsType})
      .markFatal();
}

void Rejects::prepareCommit() {
  if (file_.use_count() == 1 && file_->open) file_->open->finish();
}

void Rejects::commit() {
  if (count_ > 0) {
    run_.warn(std::to_string(count_) + (count_ == 1 ? " unreadable record was" : " unreadable records were") +
              " set aside in " + path_);
  }
  if (file_.use_count() == 1) file_->publish();
  file_.reset();
}

}  // namespace scriptella
