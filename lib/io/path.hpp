// File names as jobs write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scriptella {

// A path or `file:` URL as a path; a relative one starts at `folder`. Throws Error for `http:`, `ftp:` and `jar:`.
std::string resolveFileUrl(std::string_view url, const std::string& folder);

// `name` without a final `.gz` or `.zst`, in any case.
std::string_view withoutCompressionSuffix(std::string_view name) noexcept;

std::string workingFolder();
// `path`, taken literally; a relative one starts at `folder`.
std::string joinPath(const std::string& folder, std::string_view path);
// The one name of the file that writing to `path` would change: absolute, with every link followed.
std::string realPath(const std::string& path);
bool pathExists(const std::string& path);
// Whether it is a pipe, a device or an open descriptor, where writing replaces nothing.
bool isStream(const std::string& path);
// The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
std::optional<int> descriptorNamed(std::string_view path);

// Whether `path` has `*`, `?` or `[...]`.
bool hasWildcard(std::string_view path) noexcept;
// Whether `path` has a wildcard, apart from any in `folder` at its start, and names no file as it stands.
bool isPattern(const std::string& path, const std::string& folder);
// The files that `path` stands for, in code point order: itself if it exists, or else its matches as a pattern.
// Where it starts with `folder`, that part is no pattern.
std::vector<std::string> matchFiles(const std::string& path, const std::string& folder);
// Whether `path` would be among those matches, if it existed.
bool matchesPattern(const std::string& pattern, const std::string& folder, const std::string& path);
// The real path `match`, as matchFiles would give it for that pattern.
std::string spelledLike(const std::string& pattern, const std::string& folder, const std::string& match);

}  // namespace scriptella
