// File names: URLs, links and patterns.
#include "io/path.hpp"

#include <fnmatch.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <filesystem>
#include <memory>

#include "io/compression.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

constexpr int kMostLinks = 40;

std::string pathOfFileUrl(std::string_view url) {
  std::string_view path = url.substr(url.find(':') + 1);
  if (path.starts_with("//")) {
    path.remove_prefix(2);
    if (startsWithIgnoringCase(path, "localhost/")) path.remove_prefix(path.find('/'));
    if (!path.starts_with('/')) throw Error("a file: URL cannot name a host; write file:///PATH or a plain path");
  }
  return percentDecoded(path);
}

// While it lives, this thread matches patterns by code point, whatever the host's locale.
class CodePointLocale {
 public:
  CodePointLocale() : locale_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), earlier_(::uselocale(locale_)) {}
  CodePointLocale(const CodePointLocale&) = delete;
  CodePointLocale& operator=(const CodePointLocale&) = delete;
  ~CodePointLocale() {
    ::uselocale(earlier_);
    if (locale_ != nullptr) ::freelocale(locale_);
  }

 private:
  const locale_t locale_, earlier_;
};

std::size_t literalPrefix(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && path.substr(folder.size()).starts_with('/') ? folder.size() : 0;
}

std::string escaped(std::string_view literal) {
  std::string pattern;
  for (const char c : literal) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') pattern += '\\';
    pattern += c;
  }
  return pattern;
}

// The folders of `pattern` before its first wildcard, with their last slash.
std::string fixedFolders(const std::string& pattern, const std::string& folder) {
  return pattern.substr(0, pattern.rfind('/', pattern.find_first_of("*?[", literalPrefix(pattern, folder))) + 1);
}

// A folder that cannot be listed must not pass for one without matches.
int stopsListing(const char* /*folder*/, int error) { return error != ENOENT && error != ENOTDIR ? 1 : 0; }

}  // namespace

std::string resolveFileUrl(std::string_view url, const std::string& folder) {
  for (const std::string_view scheme : {"http:", "https:", "ftp:", "jar:"}) {
    if (startsWithIgnoringCase(url, scheme)) {
      throw Error(std::string(scheme) + " URLs are not supported; fetch the file first and name it by its path");
    }
  }
  const std::string path = startsWithIgnoringCase(url, "file:") ? pathOfFileUrl(url) : std::string(url);
  if (path.find('\0') != std::string::npos) throw Error("a file's name cannot hold U+0000");
  return joinPath(folder, path);
}

std::string_view withoutCompressionSuffix(std::string_view name) noexcept {
  return compressionOf(name) == Compression::None ? name : name.substr(0, name.rfind('.'));
}

std::string workingFolder() {
  std::error_code error;
  std::string folder = std::filesystem::current_path(error);
  if (error) throw Error("cannot find the working directory: " + error.message());
  return folder;
}

std::string joinPath(const std::string& folder, std::string_view path) {
  if (path.starts_with('/') || folder.empty()) return std::string(path);
  return folder + (folder.ends_with('/') ? "" : "/") + std::string(path);
}

std::string realPath(const std::string& path) {
  std::error_code error;
  std::filesystem::path real = std::filesystem::absolute(path, error);
  // A link to a file that does not exist yet is followed too, which weakly_canonical does not do.
  for (int links = 0; links < kMostLinks; ++links) {
    const std::filesystem::path target = std::filesystem::read_symlink(real, error);
    if (error) break;
    real = real.parent_path() / target;
  }
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(real, error);
  return error ? real : canonical;
}

bool pathExists(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0;
}

std::optional<int> descriptorNamed(std::string_view path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    const std::optional<std::uint64_t> number = parseCount(path.substr(folder.size()));
    if (number && *number <= std::numeric_limits<int>::max()) return static_cast<int>(*number);
  }
  return std::nullopt;
}

bool isStream(const std::string& path) {
  struct stat status {};
  return descriptorNamed(path) ||
         (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool hasWildcard(std::string_view path) noexcept {
  return path.find_first_of("*?") != std::string_view::npos || path.find(']', path.find('[')) != std::string_view::npos;
}

bool isPattern(const std::string& path, const std::string& folder) {
  return hasWildcard(std::string_view(path).substr(literalPrefix(path, folder))) && !pathExists(path);
}

std::vector<std::string> matchFiles(const std::string& path, const std::string& folder) {
  if (pathExists(path)) return {path};
  const std::size_t literal = literalPrefix(path, folder);
  const std::string pattern = escaped(path.substr(0, literal)) + path.substr(literal);
  const CodePointLocale locale;
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  const int result = ::glob(pattern.c_str(), GLOB_MARK | GLOB_NOSORT, stopsListing, &found);
  if (result != 0 && result != GLOB_NOMATCH) throw Error("cannot list a folder of the pattern '" + path + "'");
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::erase_if(files, [](const std::string& file) { return file.ends_with('/'); });
  std::sort(files.begin(), files.end());
  return files;
}

bool matchesPattern(const std::string& pattern, const std::string& folder, const std::string& path) {
  const std::string start = fixedFolders(pattern, folder);
  const std::string real = joinPath(escaped(realPath(start + ".")), pattern.substr(start.size()));
  const CodePointLocale locale;
  return ::fnmatch(real.c_str(), realPath(path).c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
}

std::string spelledLike(const std::string& pattern, const std::string& folder, const std::string& match) {
  const std::string start = fixedFolders(pattern, folder);
  return start + match.substr(joinPath(realPath(start + "."), "").size());
}

}  // namespace scriptella
