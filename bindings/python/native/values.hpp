// Python's objects as a job's values, and back. The rarer types are left to scriptella/_values.py.
#pragma once

#include <array>
#include <string>

#include "python.hpp"
#include "scriptella/scriptella.h"

namespace scriptella::python {

// Use it with the GIL. Its methods throw Raised.
class Converter {
 public:
  Converter();

  // Pushes one value, or after an exception perhaps a part of it. Returns about how many bytes that took.
  std::size_t push(scriptella_call* call, PyObject* object, int depth = 0);
  Ref objectOf(const scriptella_value* value, int depth = 0);

 private:
  struct KnownKey {
    std::string text;
    Ref object;
  };

  std::size_t pushDict(scriptella_call* call, PyObject* dict, int depth);
  std::size_t pushSequence(scriptella_call* call, PyObject* sequence, int depth);
  std::size_t pushRare(scriptella_call* call, PyObject* object, int depth);
  Ref listOf(const scriptella_value* list, int depth);
  Ref dictOf(const scriptella_value* map, int depth);
  Ref keyOf(const scriptella_value* key);

  Ref decimal_, encode_, decodeTime_;
  // Records repeat their keys, so their dicts share the strings.
  std::array<KnownKey, 64> keys_;
};

}  // namespace scriptella::python
