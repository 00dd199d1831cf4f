// File names as jobs write them.
#pragma once

#include <string>
#include <string_view>

namespace scriptella {

// A path or `file:` URL as a path; a relative one starts at `folder`. Throws Error for `http:`, `ftp:` and `jar:`.
std::string resolveFileUrl(std::string_view url, const std::string& folder);

// `name` without a final `.gz` or `.zst`, in any case.
std::string_view withoutCompressionSuffix(std::string_view name) noexcept;

}  // namespace scriptella
