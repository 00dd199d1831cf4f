// Staging and publishing a file.
#include "io/destination.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "io/byte_source.hpp"
#include "io/path.hpp"

namespace scriptella {
namespace {

constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kNewFolderMode = 0777;
constexpr mode_t kPrivateMode = 0600;
constexpr const char* kAccessListAttribute = "system.posix_acl_access";

std::string folderOf(const std::string& path) { return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)); }

std::string nearestExistingFolder(const std::string& path) {
  std::string folder = folderOf(path);
  while (folder != "/" && !pathExists(folder)) folder = folderOf(folder);
  return folder;
}

// Some file systems cannot sync a folder, and the rename has happened by then, so a failure changes nothing.
void syncFolder(const std::string& folder) {
  if (const Descriptor opened = Descriptor::tryOpen(folder, O_RDONLY | O_DIRECTORY)) ::fsync(opened.get());
}

void makeFoldersFor(const std::string& path) {
  std::size_t end = nearestExistingFolder(path).size();
  while ((end = path.find('/', end + 1)) != std::string::npos) {
    const std::string folder = path.substr(0, end);
    if (::mkdir(folder.c_str(), kNewFolderMode) != 0 && errno != EEXIST) throwErrno();
    syncFolder(folderOf(folder));
  }
}

void checkAccess(const std::string& path, int mode) { checked(::faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS)); }

Descriptor openStream(const std::string& path, mode_t type, Waiter& waiter) {
  for (;;) {
    if (Descriptor stream = Descriptor::tryOpen(path, O_WRONLY | O_NONBLOCK)) return stream;
    if (errno != ENXIO || !S_ISFIFO(type)) throwErrno();
    ::poll(nullptr, 0, kCheckpointMillis);  // The pipe has no reader yet.
    waiter.checkpoint();
  }
}

bool isNamed(const Descriptor& file, const std::string& path) {
  struct stat named {};
  const struct stat opened = file.status();
  return ::lstat(path.c_str(), &named) == 0 && named.st_ino == opened.st_ino && named.st_dev == opened.st_dev;
}

// False only if another holds the lock. A file system without locks has no holders to tell of.
bool lock(const Descriptor& file) { return ::flock(file.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void removeIfAbandoned(const std::string& hiddenPath) {
  const Descriptor file = Descriptor::tryOpen(hiddenPath, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  if (file && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0 && isNamed(file, hiddenPath)) ::unlink(hiddenPath.c_str());
}

// Gives `file` the owner and permissions of the file at `path`, as far as that is allowed, and never wider ones.
void copyPermissions(const std::string& path, const struct stat& existing, const Descriptor& file) {
  mode_t mode = existing.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
  if (::fchown(file.get(), existing.st_uid, existing.st_gid) != 0 &&
      ::fchown(file.get(), static_cast<uid_t>(-1), existing.st_gid) != 0) {
    mode &= ~static_cast<mode_t>(S_IRWXG) | ((mode & S_IRWXO) << 3);  // Another group gets what anybody had.
  } else {
    std::array<char, 4096> accessList{};
    const ssize_t size = ::getxattr(path.c_str(), kAccessListAttribute, accessList.data(), accessList.size());
    if (size > 0) {
      checked(::fsetxattr(file.get(), kAccessListAttribute, accessList.data(), static_cast<std::size_t>(size), 0));
    } else {
      ::fremovexattr(file.get(), kAccessListAttribute);  // One that the folder handed down.
    }
  }
  ::fchmod(file.get(), mode);  // Where it fails, the file system has no permissions or the file stays private.
}

}  // namespace

Destination::Destination(const std::string& path, const Options& options, Waiter& waiter) {
  if (const std::optional<int> number = descriptorNamed(path)) {
    file_ = Descriptor::duplicate(*number);
    return;
  }
  struct stat status {};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) throwErrno();
  if (S_ISDIR(status.st_mode) || path.ends_with('/')) {
    throw std::system_error(std::make_error_code(std::errc::is_a_directory));
  }
  if (exists && !S_ISREG(status.st_mode)) {
    file_ = options.dryRun ? Descriptor::open("/dev/null", O_WRONLY) : openStream(path, status.st_mode, waiter);
    return;
  }
  path_ = realPath(path);
  if (exists) checkAccess(path_, W_OK);
  if (options.dryRun) {
    rehearse(exists ? &status : nullptr, options.inPlace);
  } else if (options.inPlace) {
    kind_ = Kind::InPlace;
    makeFoldersFor(path_);
    file_ = Descriptor::open(path_, O_WRONLY | O_CREAT | (options.append ? O_APPEND : O_TRUNC), kNewFileMode);
    return;
  } else {
    stage(exists ? &status : nullptr);
  }
  try {
    if (exists && isStaged()) copyPermissions(path_, status, file_);
    if (exists && options.append) copyOldContent(waiter);
  } catch (...) {
    if (!hiddenPath_.empty()) ::unlink(hiddenPath_.c_str());
    throw;
  }
}

Destination::~Destination() {
  if (!hiddenPath_.empty()) ::unlink(hiddenPath_.c_str());
}

// `claim` tries to give the staged file a name. It returns false if that is taken.
template <typename Claim>
void Destination::claimHiddenName(const Claim& claim) {
  const std::size_t tag = std::hash<std::string_view>()(std::string_view(path_).substr(path_.rfind('/')));
  const auto nameOf = [&](unsigned slot) {
    return joinPath(folderOf(path_), ".scriptella-" + std::to_string(tag) + "-" + std::to_string(slot) + ".tmp");
  };
  for (unsigned slot = 0; pathExists(nameOf(slot)); ++slot) removeIfAbandoned(nameOf(slot));
  for (unsigned slot = 0; hiddenPath_.empty(); ++slot) {
    if (std::string name = nameOf(slot); claim(name)) hiddenPath_ = std::move(name);
  }
}

void Destination::stage(const struct stat* existing) {
  kind_ = Kind::Staged;
  const mode_t mode = existing != nullptr ? kPrivateMode : kNewFileMode;
  file_ = Descriptor::tryOpen(nearestExistingFolder(path_), O_TMPFILE | O_RDWR, mode);
  if (file_ && pathExists(file_.selfPath()) && lock(file_)) return;
  makeFoldersFor(path_);
  claimHiddenName([&](const std::string& name) {
    file_ = Descriptor::tryOpen(name, O_RDWR | O_CREAT | O_EXCL, mode);
    if (!file_ && errno != EEXIST) throwErrno();
    // Until it is locked, another run may take it for abandoned.
    return file_ && lock(file_) && isNamed(file_, name);
  });
}

void Destination::rehearse(const struct stat* existing, bool inPlace) {
  kind_ = Kind::Rehearsed;
  if (existing == nullptr || !inPlace) checkAccess(nearestExistingFolder(path_), W_OK | X_OK);
  file_ = Descriptor::temporary();
}

void Destination::copyOldContent(Waiter& waiter) {
  FileSource old(std::make_shared<Snapshot>(Snapshot{Descriptor::open(path_, O_RDONLY)}), 0);
  for (Buffer chunk; old.readInto(chunk, kReadBytes, waiter) > 0; chunk.clear()) {
    file_.writeAll(chunk.view());
    waiter.checkpoint();
  }
}

Descriptor Destination::openForReading() const {
  return kind_ == Kind::InPlace ? Descriptor::open(path_, O_RDONLY) : Descriptor::duplicate(file_.get());
}

void Destination::sync() {
  if (!isStaged()) return;
  checked(::fsync(file_.get()));
  makeFoldersFor(path_);
}

void Destination::publish() {
  if (!isStaged()) return;
  claimHiddenName([&](const std::string& name) {
    if (::linkat(AT_FDCWD, file_.selfPath().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
    if (errno != EEXIST) throwErrno();
    return false;
  });
  const std::string folder = folderOf(path_);  // Nothing may fail after the rename, not even an allocation.
  checked(std::rename(hiddenPath_.c_str(), path_.c_str()));
  hiddenPath_.clear();
  syncFolder(folder);
}

}  // namespace scriptella
