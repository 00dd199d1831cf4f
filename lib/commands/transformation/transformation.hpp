// <Transformation> files (docs/transformation.md) as jobs for the engine.
#pragma once

#include <string>

#include "job/loader.hpp"

namespace scriptella {

// `root` is a `<Transformation>` element. Throws a load error for every fault that shows without reading a source.
Job loadTransformation(const XmlNode& root, const std::string& file, const std::string& folder,
                       const LoadContext& context);

}  // namespace scriptella
