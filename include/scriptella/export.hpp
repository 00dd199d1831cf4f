// Marks the names that the shared library exports.
#pragma once

#define SCRIPTELLA_EXPORT __attribute__((visibility("default")))
