#include "values.hpp"

#include <functional>

namespace scriptella::python {
namespace {

constexpr int kMostNesting = 1000;
constexpr std::size_t kValueBytes = 16;

void checkDepth(int depth) {
  if (depth > kMostNesting) raise(PyExc_ValueError, "lists and dicts are nested more than 1000 deep, or in themselves");
}

std::size_t pushChars(scriptella_call* call, std::int32_t kind, std::string_view chars) {
  scriptella_push_chars(call, kind, chars.data(), chars.size());
  return kValueBytes + chars.size();
}

std::string_view charsOf(const scriptella_value* value) {
  std::size_t length = 0;
  const char* const chars = scriptella_value_chars(value, &length);
  return {chars, length};
}

Ref strOf(std::string_view chars) {
  return own(PyUnicode_FromStringAndSize(chars.data(), static_cast<Py_ssize_t>(chars.size())));
}

Ref callWith(const Ref& function, PyObject* argument) {
  return own(PyObject_CallFunctionObjArgs(function.get(), argument, nullptr));
}

}  // namespace

Converter::Converter() {
  const Ref values = own(PyImport_ImportModule("scriptella._values"));
  decimal_ = own(PyObject_GetAttrString(values.get(), "Decimal"));
  encode_ = own(PyObject_GetAttrString(values.get(), "encode"));
  decodeTime_ = own(PyObject_GetAttrString(values.get(), "decode_time"));
}

std::size_t Converter::push(scriptella_call* call, PyObject* object, int depth) {
  if (PyUnicode_CheckExact(object)) return pushChars(call, SCRIPTELLA_TEXT, utf8Of(object));
  if (PyLong_CheckExact(object)) {
    int overflow = 0;
    const long long number = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow != 0) return pushRare(call, object, depth);
    scriptella_push_integer(call, number);
  } else if (object == Py_None) {
    scriptella_push_null(call);
  } else if (PyBool_Check(object)) {
    scriptella_push_boolean(call, object == Py_True ? 1 : 0);
  } else if (PyDict_CheckExact(object)) {
    return pushDict(call, object, depth + 1);
  } else if (PyList_CheckExact(object) || PyTuple_CheckExact(object)) {
    return pushSequence(call, object, depth + 1);
  } else if (PyFloat_Check(object)) {
    scriptella_push_double(call, PyFloat_AsDouble(object));
  } else if (PyBytes_Check(object)) {
    return pushChars(call, SCRIPTELLA_BYTES,
                     {PyBytes_AsString(object), static_cast<std::size_t>(PyBytes_Size(object))});
  } else {
    return pushRare(call, object, depth);
  }
  return kValueBytes;
}

std::size_t Converter::pushDict(scriptella_call* call, PyObject* dict, int depth) {
  checkDepth(depth);
  std::size_t bytes = kValueBytes, size = 0;
  forEachItem(dict, [&](PyObject* key, PyObject* value) {
    // Converting a rare type runs Python, which might take them out of the dict.
    const Ref heldKey = share(key), heldValue = share(value);
    bytes += push(call, key, depth);
    bytes += push(call, value, depth);
    ++size;
  });
  scriptella_make_map(call, size);
  return bytes;
}

std::size_t Converter::pushSequence(scriptella_call* call, PyObject* sequence, int depth) {
  checkDepth(depth);
  std::size_t bytes = kValueBytes;
  const Py_ssize_t size = PySequence_Size(sequence);
  for (Py_ssize_t i = 0; i < size; ++i) bytes += push(call, own(PySequence_GetItem(sequence, i)).get(), depth);
  scriptella_make_list(call, static_cast<std::size_t>(size));
  return bytes;
}

std::size_t Converter::pushRare(scriptella_call* call, PyObject* object, int depth) {
  const Ref encoded = callWith(encode_, object);
  int kind = 0;
  PyObject* content = nullptr;
  unsigned int nanos = 0;
  check(PyArg_ParseTuple(encoded.get(), "iOI", &kind, &content, &nanos) != 0);
  if (kind == SCRIPTELLA_NULL) return push(call, content, depth);
  if (kind < SCRIPTELLA_INSTANT) return pushChars(call, kind, utf8Of(content));
  scriptella_push_time(call, kind, PyLong_AsLongLong(content), nanos);
  return kValueBytes;
}

Ref Converter::objectOf(const scriptella_value* value, int depth) {
  switch (const std::int32_t kind = scriptella_value_kind(value)) {
    case SCRIPTELLA_NULL:
      return share(Py_None);
    case SCRIPTELLA_BOOLEAN:
      return share(scriptella_value_boolean(value) != 0 ? Py_True : Py_False);
    case SCRIPTELLA_INTEGER:
      return own(PyLong_FromLongLong(scriptella_value_integer(value)));
    case SCRIPTELLA_DOUBLE:
      return own(PyFloat_FromDouble(scriptella_value_double(value)));
    case SCRIPTELLA_BIG_INTEGER:  // `int` refuses long text, but not a long Decimal.
      return own(PyNumber_Long(callWith(decimal_, strOf(charsOf(value)).get()).get()));
    case SCRIPTELLA_DECIMAL:
      return callWith(decimal_, strOf(charsOf(value)).get());
    case SCRIPTELLA_TEXT:
      return strOf(charsOf(value));
    case SCRIPTELLA_BYTES:
      return own(PyBytes_FromStringAndSize(charsOf(value).data(), static_cast<Py_ssize_t>(charsOf(value).size())));
    case SCRIPTELLA_LIST:
      return listOf(value, depth + 1);
    case SCRIPTELLA_MAP:
      return dictOf(value, depth + 1);
    default:
      return own(PyObject_CallFunction(decodeTime_.get(), "iLI", kind,
                                       static_cast<long long>(scriptella_value_seconds(value)),
                                       scriptella_value_nanos(value)));
  }
}

Ref Converter::listOf(const scriptella_value* list, int depth) {
  checkDepth(depth);
  Ref result = own(PyList_New(0));
  for (std::size_t i = 0; const scriptella_value* element = scriptella_value_at(list, i); ++i) {
    check(PyList_Append(result.get(), objectOf(element, depth).get()) == 0);
  }
  return result;
}

Ref Converter::dictOf(const scriptella_value* map, int depth) {
  checkDepth(depth);
  Ref result = own(PyDict_New());
  const std::size_t size = scriptella_value_size(map);
  for (std::size_t i = 0; i < size; ++i) {
    const Ref key = keyOf(scriptella_value_key(map, i));
    check(PyDict_SetItem(result.get(), key.get(), objectOf(scriptella_value_at(map, i), depth).get()) == 0);
  }
  return result;
}

Ref Converter::keyOf(const scriptella_value* key) {
  if (scriptella_value_kind(key) != SCRIPTELLA_TEXT) return objectOf(key);
  const std::string_view text = charsOf(key);
  KnownKey& known = keys_[std::hash<std::string_view>()(text) % keys_.size()];
  if (!known.object || known.text != text) known = {std::string(text), strOf(text)};
  return share(known.object.get());
}

}  // namespace scriptella::python
