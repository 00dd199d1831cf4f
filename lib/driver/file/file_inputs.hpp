// The files that one run of a query reads, in order. Any thread may use it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "io/input.hpp"
#include "scriptella/value.hpp"

namespace scriptella {

// One open file of the run. Blocks share it, to name their rows' origin.
struct OpenFile {
  OpenFile(const InputFile& file, const InputOptions& options, std::size_t position, Share recordShare);

  Input input;
  const std::size_t index;  // Among the run's files.
  const Value sourceName;   // For RowOrigin::sourceName.
  const Share records;      // Give only the records that this has, counting filtered and rejected ones from 0.
};

class FileInputs {
 public:
  // How a single file can be shared out among partitions.
  enum class Cut { Records, Lines };

  FileInputs(std::vector<InputFile> files, InputOptions options, Share share, Cut cut);

  // Perhaps none, in a partition.
  [[nodiscard]] const std::vector<InputFile>& files() const noexcept { return files_; }
  // Whether one of them is a pipe or a terminal, which can be read only once.
  [[nodiscard]] bool mayStall() const noexcept { return mayStall_; }

  [[nodiscard]] std::shared_ptr<OpenFile> open(std::size_t index) const;
  // For Block::inputFraction: how much of all the files has been read once `current` is where it is, or -1.
  [[nodiscard]] double fraction(const OpenFile& current) const;

  // For a first pass. Copies pipes to temporary files, so that every file can be opened again.
  void makeRepeatable(Waiter& waiter);

 private:
  void measure();

  std::vector<InputFile> files_;
  InputOptions options_;
  Share share_;
  Cut cut_;
  std::vector<std::uint64_t> ends_;  // The sizes of the files, summed up to each.
  bool mayStall_ = false;
};

}  // namespace scriptella
