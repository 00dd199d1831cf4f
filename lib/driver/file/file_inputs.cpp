// Opens the files of a query's run, each with its part of a partition.
#include "driver/file/file_inputs.hpp"

#include "io/compression.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

// A file's name need not be UTF-8, but text must be.
Value sourceNameOf(const InputFile& file) {
  if (file.path.empty()) return {};
  return Value::text(withValidUtf8(file.name()));
}

}  // namespace

OpenFile::OpenFile(const InputFile& file, const InputOptions& options, std::size_t position, Share recordShare)
    : input(file, options), index(position), sourceName(sourceNameOf(file)), records(recordShare) {}

FileInputs::FileInputs(std::vector<InputFile> files, InputOptions options, Share share, Cut cut)
    : files_(std::move(files)), options_(std::move(options)), share_(share), cut_(cut) {
  measure();
}

void FileInputs::measure() {
  ends_.clear();
  mayStall_ = false;
  std::uint64_t total = 0;
  for (const InputFile& file : files_) {
    const std::optional<std::uint64_t> size = file.size();
    mayStall_ = mayStall_ || !size;
    total += size.value_or(0);
    ends_.push_back(total);
  }
}

std::shared_ptr<OpenFile> FileInputs::open(std::size_t index) const {
  const InputFile& file = files_[index];
  const bool byLines = cut_ == Cut::Lines && !mayStall_ && !file.path.empty() && options_.encoding.isUtf8() &&
                       compressionOf(file.path) == Compression::None;
  InputOptions options = options_;
  if (byLines) options.lines = share_;
  return std::make_shared<OpenFile>(file, options, index, byLines ? Share{} : share_);
}

double FileInputs::fraction(const OpenFile& current) const {
  const double part = current.input.fraction();
  if (mayStall_ || part < 0 || ends_.back() == 0) return -1;
  const auto start = static_cast<double>(current.index == 0 ? 0 : ends_[current.index - 1]);
  return (start + part * (static_cast<double>(ends_[current.index]) - start)) / static_cast<double>(ends_.back());
}

void FileInputs::makeRepeatable(Waiter& waiter) {
  for (InputFile& file : files_) {
    if (!file.size()) file = file.spooled(waiter);
  }
  measure();
}

}  // namespace scriptella
