// Opening the file of an `<include>`.
#pragma once

#include <memory>
#include <string>

#include "io/text_file.hpp"
#include "scriptella/errors.hpp"

namespace scriptella {

// Null if the file cannot be opened and there is a fallback.
inline std::unique_ptr<TextFile> openInclude(const std::string& path, const Encoding& encoding, Files* files,
                                             bool hasFallback) {
  try {
    return std::make_unique<TextFile>(path, encoding, files);
  } catch (const Error& error) {
    if (!hasFallback || error.isFatal()) throw;
    return nullptr;
  }
}

}  // namespace scriptella
