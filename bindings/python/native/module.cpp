// scriptella._native: the C ABI for the Python package. scriptella/_native.pyi gives each function's signature.
#include <new>
#include <vector>

#include "host.hpp"

namespace scriptella::python {
namespace {

constexpr const char* kCapsule = "scriptella_executor";

// Where a function of the C ABI leaves its error.
class ErrorSlot {
 public:
  ErrorSlot() = default;
  ErrorSlot(const ErrorSlot&) = delete;
  ErrorSlot& operator=(const ErrorSlot&) = delete;
  ~ErrorSlot() { scriptella_error_free(error_); }

  scriptella_error** out() noexcept { return &error_; }
  [[nodiscard]] const scriptella_error* get() const noexcept { return error_; }

  void raiseUnlessOk(scriptella_status status) const {
    if (status == SCRIPTELLA_OK) return;
    PyObject* type = status == SCRIPTELLA_MISSING_INPUT ? PyExc_FileNotFoundError : PyExc_ValueError;
    if (status == SCRIPTELLA_NO_MEMORY) type = PyExc_MemoryError;
    PyErr_SetObject(type, messageOf(scriptella_error_message(error_)).get());
    throw Raised();
  }

 private:
  scriptella_error* error_ = nullptr;
};

// Calls `function(arguments..., error)`, and raises its error.
template <typename Function, typename... Arguments>
void must(Function function, Arguments... arguments) {
  ErrorSlot error;
  error.raiseUnlessOk(function(arguments..., error.out()));
}

template <typename... Outputs>
void parse(PyObject* arguments, const char* format, Outputs... outputs) {
  check(PyArg_ParseTuple(arguments, format, outputs...) != 0);
}

scriptella_executor* executorOf(PyObject* capsule) {
  void* const executor = PyCapsule_GetPointer(capsule, kCapsule);
  check(executor != nullptr);
  return static_cast<scriptella_executor*>(executor);
}

template <typename Function, typename... Arguments>
Ref makeExecutor(Function function, Arguments... arguments) {
  scriptella_executor* executor = nullptr;
  must(function, arguments..., &executor);
  PyObject* const capsule = PyCapsule_New(executor, kCapsule, [](PyObject* self) {
    scriptella_executor_free(static_cast<scriptella_executor*>(PyCapsule_GetPointer(self, kCapsule)));
  });
  if (capsule == nullptr) scriptella_executor_free(executor);
  return own(capsule);
}

std::vector<scriptella_property> propertiesOf(PyObject* dict) {
  std::vector<scriptella_property> properties;
  forEachItem(dict, [&](PyObject* name, PyObject* value) {
    properties.push_back({cStringOf(name), cStringOf(value)});
  });
  return properties;
}

Ref tupleOf(const char* const* texts) {
  const Ref list = own(PyList_New(0));
  for (; *texts != nullptr; ++texts) check(PyList_Append(list.get(), messageOf(*texts).get()) == 0);
  return own(PyList_AsTuple(list.get()));
}

// In the order of the fields of scriptella.Diagnostic.
Ref diagnosticOf(const scriptella_error* error) {
  const scriptella_diagnostic* const known = scriptella_error_diagnostic(error);
  if (known == nullptr) return share(Py_None);
  const auto number = [](std::int32_t value) { return value != 0 ? own(PyLong_FromLong(value)) : share(Py_None); };
  return own(PyTuple_Pack(13, messageOf(scriptella_error_message(error)).get(), messageOf(known->cause).get(),
                          messageOf(known->file).get(), number(known->line).get(), messageOf(known->element).get(),
                          tupleOf(known->rows).get(), messageOf(known->statement).get(),
                          messageOf(known->statement_origin).get(), messageOf(known->sub_job).get(),
                          tupleOf(known->types).get(), tupleOf(known->codes).get(), messageOf(known->sql_state).get(),
                          number(known->vendor_code).get()));
}

Ref version(PyObject* /*arguments*/) { return messageOf(scriptella_version()); }

Ref fromFile(PyObject* arguments) {
  const char* path = nullptr;
  parse(arguments, "y", &path);
  return makeExecutor(scriptella_from_file, path);
}

Ref fromString(PyObject* arguments) {
  const char *xml = nullptr, *folder = nullptr;
  Py_ssize_t length = 0;
  parse(arguments, "y#y", &xml, &length, &folder);
  return makeExecutor(scriptella_from_string, xml, static_cast<std::size_t>(length), folder);
}

Ref fromCopy(PyObject* arguments) {
  scriptella_copy_options options{.size = sizeof options};
  PyObject *key = nullptr, *in = nullptr, *out = nullptr;
  parse(arguments, "yyzzzzO!O!O!pppp", &options.source, &options.target, &options.from_format, &options.to_format,
        &options.table, &options.query, &PyTuple_Type, &key, &PyDict_Type, &in, &PyDict_Type, &out, &options.append,
        &options.replace, &options.flatten, &options.print_job);
  std::vector<const char*> columns(static_cast<std::size_t>(PyTuple_Size(key)));
  for (Py_ssize_t i = 0; const char*& column : columns) column = cStringOf(PyTuple_GetItem(key, i++));
  const std::vector<scriptella_property> source = propertiesOf(in), target = propertiesOf(out);
  options.key = columns.data();
  options.key_count = columns.size();
  options.source_properties = source.data();
  options.source_property_count = source.size();
  options.target_properties = target.data();
  options.target_property_count = target.size();
  return makeExecutor(scriptella_from_copy, &options);
}

Ref fromFlatten(PyObject* arguments) {
  scriptella_flatten_options options{.size = sizeof options};
  unsigned long long maxFields = 0;
  parse(arguments, "yyzzssK", &options.input, &options.output, &options.path, &options.format, &options.delimiter,
        &options.separator, &maxFields);
  options.max_fields = maxFields;
  return makeExecutor(scriptella_from_flatten, &options);
}

Ref fromSql(PyObject* arguments) {
  scriptella_sql_options options{.size = sizeof options};
  int substitution = 1;
  parse(arguments, "yszzzp", &options.file, &options.url, &options.user, &options.password, &options.driver,
        &substitution);
  options.no_substitution = substitution == 0 ? 1 : 0;
  return makeExecutor(scriptella_from_sql, &options);
}

Ref cancel(PyObject* arguments) {
  PyObject* executor = nullptr;
  parse(arguments, "O", &executor);
  scriptella_cancel(executorOf(executor));
  return share(Py_None);
}

// An executor with the settings of one use. Its callbacks point into this, so it cannot be used again.
class Use {
 public:
  explicit Use(PyObject* arguments) {
    PyObject *capsule = nullptr, *properties = nullptr, *sources = nullptr, *sinks = nullptr, *functions = nullptr,
             *cancelled = nullptr, *progress = nullptr, *log = nullptr;
    int takesSignals = 0, logLevel = 0, dryRun = 0, statistics = 0;
    parse(arguments, "O(O!O!O!O!OOpOipp)", &capsule, &PyDict_Type, &properties, &PyDict_Type, &sources, &PyDict_Type,
          &sinks, &PyDict_Type, &functions, &cancelled, &progress, &takesSignals, &log, &logLevel, &dryRun,
          &statistics);
    executor = executorOf(capsule);
    host = std::make_unique<Host>(executor, cancelled);
    for (const auto& [name, value] : propertiesOf(properties)) must(scriptella_set_property, executor, name, value);
    add(sources, scriptella_set_source, &Host::source);
    add(sinks, scriptella_set_sink, &Host::sink);
    add(functions, scriptella_register_function, &Host::function);
    if (progress != Py_None || takesSignals != 0) {
      scriptella_set_progress(executor, Host::callback, host->bind(&Host::progress, progress), nullptr);
    }
    scriptella_set_log(executor, logLevel, Host::callback, host->bind(&Host::log, log), nullptr);
    scriptella_set_dry_run(executor, dryRun);
    scriptella_set_suppress_statistics(executor, statistics == 0 ? 1 : 0);
  }

  scriptella_executor* executor = nullptr;
  std::unique_ptr<Host> host;

 private:
  void add(PyObject* callables, decltype(scriptella_set_sink)* set, Host::Method method) const {
    forEachItem(callables, [&](PyObject* name, PyObject* callable) {
      must(set, executor, cStringOf(name), Host::callback, host->bind(method, callable), nullptr);
    });
  }
};

Ref execute(PyObject* arguments) {
  const Use use(arguments);
  ErrorSlot error;
  scriptella_report* made = nullptr;
  error.raiseUnlessOk(withoutGil([&] { return scriptella_execute_report(use.executor, &made, error.out()); }));
  const std::unique_ptr<scriptella_report, decltype(&scriptella_report_free)> report(made, scriptella_report_free);
  return own(PyTuple_Pack(4, messageOf(scriptella_report_json(made)).get(),
                          diagnosticOf(scriptella_report_error(made)).get(), use.host->failure(),
                          use.host->interruption()));
}

Ref checkJob(PyObject* arguments) {
  const Use use(arguments);
  ErrorSlot error;
  withoutGil([&] { return scriptella_check(use.executor, error.out()); });
  return own(PyTuple_Pack(2, diagnosticOf(error.get()).get(), use.host->interruption()));
}

Ref isRepeatable(PyObject* arguments) {
  const Use use(arguments);
  return share(withoutGil([&] { return scriptella_is_repeatable(use.executor); }) != 0 ? Py_True : Py_False);
}

Ref printedJob(PyObject* arguments) {
  PyObject* executor = nullptr;
  parse(arguments, "O", &executor);
  return messageOf(scriptella_printed_job(executorOf(executor)));
}

template <Ref (*Function)(PyObject*)>
constexpr PyMethodDef method(const char* name) {
  const PyCFunction entry = [](PyObject* /*module*/, PyObject* arguments) -> PyObject* {
    try {
      return Function(arguments).release();
    } catch (const Raised&) {
      return nullptr;
    } catch (const std::bad_alloc&) {
      return PyErr_NoMemory();
    }
  };
  return {name, entry, METH_VARARGS, nullptr};
}

}  // namespace
}  // namespace scriptella::python

PyMODINIT_FUNC PyInit__native() {  // NOLINT(bugprone-reserved-identifier): Python looks for this name.
  using namespace scriptella::python;
  static std::array methods{method<version>("version"),
                            method<fromFile>("from_file"),
                            method<fromString>("from_string"),
                            method<fromCopy>("from_copy"),
                            method<fromFlatten>("from_flatten"),
                            method<fromSql>("from_sql"),
                            method<cancel>("cancel"),
                            method<execute>("execute"),
                            method<checkJob>("check"),
                            method<isRepeatable>("is_repeatable"),
                            method<printedJob>("printed_job"),
                            PyMethodDef{}};
  static PyModuleDef definition{PyModuleDef_HEAD_INIT, "scriptella._native", nullptr, 0, methods.data()};
  return PyModuleDef_Init(&definition);
}
