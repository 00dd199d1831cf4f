// What the rest of the extension needs of Python's stable ABI: references, errors and the GIL.
#pragma once

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <memory>
#include <string_view>

namespace scriptella::python {

// Thrown while Python's error indicator is set.
struct Raised {};

struct DropReference {
  void operator()(PyObject* object) const noexcept { Py_DecRef(object); }
};
using Ref = std::unique_ptr<PyObject, DropReference>;

// Takes the result of a function that returns a new reference or fails.
inline Ref own(PyObject* object) {
  if (object == nullptr) throw Raised();
  return Ref(object);
}

inline Ref share(PyObject* object) { return Ref(Py_NewRef(object)); }

[[noreturn]] inline void raise(PyObject* type, const char* message) {
  PyErr_SetString(type, message);
  throw Raised();
}

inline void check(bool succeeded) {
  if (!succeeded) throw Raised();
}

// Valid while `text` is. It ends in a NUL too.
inline std::string_view utf8Of(PyObject* text) {
  Py_ssize_t size = 0;
  const char* const chars = PyUnicode_AsUTF8AndSize(text, &size);
  check(chars != nullptr);
  return {chars, static_cast<std::size_t>(size)};
}

// For C, which would see only the part before a NUL.
inline const char* cStringOf(PyObject* text) {
  const std::string_view chars = utf8Of(text);
  if (chars.find('\0') != std::string_view::npos) raise(PyExc_ValueError, "embedded null character");
  return chars.data();
}

// A message may quote a file's name, which need not be UTF-8.
inline Ref messageOf(const char* text) {
  if (text == nullptr) return share(Py_None);
  return own(PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::string_view(text).size()), "backslashreplace"));
}

// Calls `visit(key, value)` for each item of a dict, which it must not change.
template <typename Visit>
void forEachItem(PyObject* dict, Visit visit) {
  PyObject *key = nullptr, *value = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(dict, &position, &key, &value) != 0;) visit(key, value);
}

// Lets other threads run Python during `work`, which throws nothing.
template <typename Work>
auto withoutGil(Work work) {
  PyThreadState* const state = PyEval_SaveThread();
  const auto result = work();
  PyEval_RestoreThread(state);
  return result;
}

}  // namespace scriptella::python
