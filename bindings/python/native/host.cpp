#include "host.hpp"

#include <unistd.h>

#include <chrono>
#include <ctime>
#include <new>

namespace scriptella::python {
namespace {

// A source's records go to the job when they fill this much, or when a slow source has taken this long.
constexpr std::size_t kBatchBytes = std::size_t{2} << 20;
constexpr std::chrono::milliseconds kBatchTime{50};
// A sink such as `list.append` runs no bytecode, so Python would never pass the GIL on by itself.
constexpr std::size_t kRecordsPerTurn = 4096;

std::chrono::nanoseconds coarseNow() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

Ref takeException() {
  PyObject *type = nullptr, *exception = nullptr, *traceback = nullptr;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  const Ref heldType(type), heldTraceback(traceback);
  if (traceback != nullptr) PyException_SetTraceback(exception, traceback);
  return Ref(exception);
}

// A null `text` is a failure to make it.
Ref bytesOf(const Ref& text) {
  Ref bytes(text ? PyUnicode_AsEncodedString(text.get(), "utf-8", "backslashreplace") : nullptr);
  PyErr_Clear();
  return bytes;
}

}  // namespace

scriptella_status Host::callback(void* data, scriptella_call* call) {
  const Bound& bound = *static_cast<const Bound*>(data);
  // A daemon thread that asks for the GIL while Python exits is unwound, which no caller of a C callback could let
  // pass. It is parked instead, as Python itself does from 3.14.
  struct ParkIfUnwound {
    ~ParkIfUnwound() {
      while (unwound) pause();
    }
    bool unwound = true;
  } guard;

  const PyGILState_STATE gil = PyGILState_Ensure();
  scriptella_status status = SCRIPTELLA_OK;
  try {
    (bound.host.*bound.method)(bound.callable, call);
  } catch (const Raised&) {
    status = bound.host.report(takeException(), call);
  } catch (const std::bad_alloc&) {
    status = SCRIPTELLA_NO_MEMORY;
  }
  PyGILState_Release(gil);
  guard.unwound = false;
  return status;
}

scriptella_status Host::report(Ref exception, scriptella_call* call) {
  const bool interrupts = PyErr_GivenExceptionMatches(exception.get(), PyExc_Exception) == 0;
  if (interrupts || PyErr_GivenExceptionMatches(exception.get(), cancelled_) != 0) {
    if (interrupts && !interruption_) interruption_ = std::move(exception);
    scriptella_cancel(executor_);
    return SCRIPTELLA_CANCELLED;
  }
  const Ref name(PyType_GetName(Py_TYPE(exception.get())));
  const Ref type = bytesOf(name);
  const Ref message = bytesOf(Ref(name ? PyUnicode_FromFormat("%U: %S", name.get(), exception.get()) : nullptr));
  failure_ = std::move(exception);
  if (!type) return SCRIPTELLA_HOST_ERROR;
  return scriptella_call_fail(call, PyBytes_AsString((message ? message : type).get()), PyBytes_AsString(type.get()),
                              nullptr);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is a Method.
void Host::progress(PyObject* callable, scriptella_call* call) {
  check(PyErr_CheckSignals() == 0);
  if (callable == Py_None) return;
  const scriptella_progress& now = *scriptella_call_progress(call);
  own(PyObject_CallFunction(callable, "ddOLLL", now.fraction, now.input_fraction, messageOf(now.message).get(),
                            static_cast<long long>(now.statements), static_cast<long long>(now.rows),
                            static_cast<long long>(now.elapsed_nanos)));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is a Method.
void Host::log(PyObject* callable, scriptella_call* call) {
  const Ref message = messageOf(scriptella_call_text(call, nullptr));
  own(PyObject_CallFunction(callable, "iO", scriptella_call_log_level(call), message.get()));
}

bool Host::pushBatch(PyObject* records, scriptella_call* call) {
  const std::chrono::nanoseconds deadline = coarseNow() + kBatchTime;
  std::size_t count = 0;
  try {
    for (std::size_t bytes = 0; bytes < kBatchBytes && coarseNow() < deadline; ++count) {
      const Ref record(PyIter_Next(records));
      if (!record) {
        check(PyErr_Occurred() == nullptr);
        return false;
      }
      bytes += converter_.push(call, record.get());
    }
  } catch (const Raised&) {
    scriptella_truncate(call, count);
    throw;
  }
  return true;
}

void Host::source(PyObject* callable, scriptella_call* call) {
  const Ref records = own(PyObject_CallNoArgs(callable));
  Ref exception;
  for (bool more = true; more && !exception;) {
    try {
      more = pushBatch(records.get(), call);
    } catch (const Raised&) {
      if (PyErr_ExceptionMatches(PyExc_Exception) == 0) throw;
      exception = takeException();  // It fails the query once the records before it have run.
    }
    const scriptella_status status = withoutGil([&] {
      scriptella_emit_records(call);
      return scriptella_call_checkpoint(call);
    });
    if (status != SCRIPTELLA_OK) return;
  }
  if (!exception) return;
  PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(exception.get())), exception.get());
  throw Raised();
}

void Host::sink(PyObject* callable, scriptella_call* call) {
  for (std::size_t count = 1; const scriptella_value* record = scriptella_call_next(call); ++count) {
    own(PyObject_CallFunctionObjArgs(callable, converter_.objectOf(record).get(), nullptr));
    if (count % kRecordsPerTurn == 0) PyEval_RestoreThread(PyEval_SaveThread());
  }
}

void Host::function(PyObject* callable, scriptella_call* call) {
  std::size_t count = 0;
  while (scriptella_call_argument(call, count) != nullptr) ++count;
  const Ref arguments = own(PyTuple_New(static_cast<Py_ssize_t>(count)));
  for (std::size_t i = 0; i < count; ++i) {
    PyTuple_SetItem(arguments.get(), static_cast<Py_ssize_t>(i),
                    converter_.objectOf(scriptella_call_argument(call, i)).release());
  }
  converter_.push(call, own(PyObject_CallObject(callable, arguments.get())).get());
}

}  // namespace scriptella::python
