// Python's callables as the callbacks of one run. They run on the thread that called into the library, which gives up
// the GIL in between.
#pragma once

#include <forward_list>

#include "python.hpp"
#include "scriptella/scriptella.h"
#include "values.hpp"

namespace scriptella::python {

class Host {
 public:
  using Method = void (Host::*)(PyObject* callable, scriptella_call* call);

  // `cancelled` is the type of exception with which a callback asks to cancel.
  Host(scriptella_executor* executor, PyObject* cancelled) : executor_(executor), cancelled_(cancelled) {}

  // The `data` for `callback`. `callable` must outlive this.
  void* bind(Method method, PyObject* callable) { return &bound_.emplace_front(Bound{*this, method, callable}); }
  static scriptella_status callback(void* data, scriptella_call* call);

  // With None it only lets Python handle signals.
  void progress(PyObject* callable, scriptella_call* call);
  void log(PyObject* callable, scriptella_call* call);
  // `callable` gives an iterator of records.
  void source(PyObject* callable, scriptella_call* call);
  void sink(PyObject* callable, scriptella_call* call);
  void function(PyObject* callable, scriptella_call* call);

  // Each is an exception or None: the last that failed a callback, and the first that is not an `Exception`.
  [[nodiscard]] PyObject* failure() const noexcept { return failure_ ? failure_.get() : Py_None; }
  [[nodiscard]] PyObject* interruption() const noexcept { return interruption_ ? interruption_.get() : Py_None; }

 private:
  struct Bound {
    Host& host;
    Method method;
    PyObject* callable;
  };

  // False at the end of `records`. After an exception the stack has the records before the one that failed.
  bool pushBatch(PyObject* records, scriptella_call* call);
  scriptella_status report(Ref exception, scriptella_call* call);

  scriptella_executor* const executor_;
  PyObject* const cancelled_;
  Converter converter_;
  std::forward_list<Bound> bound_;
  Ref failure_, interruption_;
};

}  // namespace scriptella::python
