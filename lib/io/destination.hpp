// Where an output's bytes go: a staged file that later takes the destination's place, or the destination itself.
//
// A staged file has no name until it is published, so a kill leaves nothing behind. Where the file system cannot do
// that, and for an instant before the rename, it has a hidden name and a lock; the next run removes one that is
// unlocked. Everything here throws std::system_error.
#pragma once

#include <string>

#include "io/descriptor.hpp"

namespace scriptella {

class Destination {
 public:
  struct Options {
    bool inPlace = false;
    bool append = false;
    bool dryRun = false;  // Check that it could be written, and write to a temporary file.
  };

  Destination(const std::string& path, const Options& options, Waiter& waiter);
  explicit Destination(int openDescriptor) : file_(Descriptor::duplicate(openDescriptor)) {}
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  [[nodiscard]] const Descriptor& file() const noexcept { return file_; }
  // Whether others see the bytes as they are written.
  [[nodiscard]] bool isInPlace() const noexcept { return kind_ == Kind::Stream || kind_ == Kind::InPlace; }
  [[nodiscard]] bool isStaged() const noexcept { return kind_ == Kind::Staged; }
  // A pipe or a device: it cannot be read back, and several outputs may share it.
  [[nodiscard]] bool isStream() const noexcept { return kind_ == Kind::Stream; }
  [[nodiscard]] Descriptor openForReading() const;

  // Readies a staged file for `publish`, which is then unlikely to fail.
  void sync();
  void publish();

 private:
  enum class Kind { Stream, InPlace, Staged, Rehearsed };

  void stage(const struct stat* existing);
  void rehearse(const struct stat* existing, bool inPlace);
  void copyOldContent(Waiter& waiter);
  template <typename Claim>
  void claimHiddenName(const Claim& claim);

  Kind kind_ = Kind::Stream;
  std::string path_;        // With every link followed.
  std::string hiddenPath_;  // The staged file's name, while it has one.
  Descriptor file_;
};

}  // namespace scriptella
