#include "call.hpp"

using namespace scriptella;
using namespace scriptella::capi;

void capi::finish(const scriptella_call& call, scriptella_status returned) {
  if (call.failure) std::rethrow_exception(call.failure);
  if (returned == SCRIPTELLA_CANCELLED) throw Cancelled();
  if (returned != SCRIPTELLA_OK) throw Error("a callback of the host failed with status " + std::to_string(returned));
}

namespace {

Call& elementOf(const scriptella_call* call) { return offered(call->element, "a script or query"); }
RowSink& rowsOf(const scriptella_call* call) { return offered(call->rows, "a query"); }

// The value that `make` gives, if any, kept by the call.
template <typename Make>
const scriptella_value* lendValue(scriptella_call* call, Make make) noexcept {
  const Value* kept = nullptr;
  within(call, [&] {
    if (std::optional<Value> value = make()) kept = &call->lentValues.emplace_front(std::move(*value));
  });
  return lend(kept);
}

template <typename Make>
const char* lendText(scriptella_call* call, size_t* length, Make make) noexcept {
  const std::string* kept = nullptr;
  within(call, [&] { kept = &call->lentTexts.emplace_front(make()); });
  if (length != nullptr) *length = kept != nullptr ? kept->size() : 0;
  return kept != nullptr ? kept->c_str() : nullptr;
}

void forgetEmitted(scriptella_call* call) {
  call->stack->clear();
  call->lentValues.clear();
  call->lentTexts.clear();
}

}  // namespace

scriptella_status scriptella_call_fail(scriptella_call* call, const char* message, const char* type, const char* code) {
  return within(call, [&] {
    Diagnostic diagnostic{.message = utf8Of(message, "message")};
    if (type != nullptr) diagnostic.types.push_back(utf8Of(type, "type"));
    if (code != nullptr) diagnostic.codes.push_back(utf8Of(code, "code"));
    throw StatusError(SCRIPTELLA_HOST_ERROR, std::move(diagnostic));
  });
}

scriptella_status scriptella_call_status(const scriptella_call* call) {
  return call != nullptr ? call->status : scriptella_status{SCRIPTELLA_MISUSE};
}

const scriptella_progress* scriptella_call_progress(scriptella_call* call) {
  return call != nullptr ? call->progress : nullptr;
}

int32_t scriptella_call_log_level(scriptella_call* call) { return call != nullptr ? call->logLevel : 0; }

const scriptella_config* scriptella_call_config(scriptella_call* call) {
  return call != nullptr ? call->config : nullptr;
}

const char* scriptella_call_text(scriptella_call* call, size_t* length) {
  const bool ready = within(call, [&] {
                       if (!call->text) call->text.emplace(elementOf(call).text());
                     }) == SCRIPTELLA_OK;
  if (length != nullptr) *length = ready ? call->text->size() : 0;
  return ready ? call->text->c_str() : nullptr;
}

const scriptella_value* scriptella_call_argument(scriptella_call* call, size_t index) {
  return call != nullptr && index < call->arguments.size() ? lend(&call->arguments[index]) : nullptr;
}

const scriptella_value* scriptella_call_next(scriptella_call* call) {
  const Value* record = nullptr;
  within(call, [&] { record = offered(call->records, "a sink").next(); });
  return lend(record);
}

const scriptella_value* scriptella_call_variable(scriptella_call* call, const char* name) {
  return lendValue(call, [&] { return elementOf(call).variable(required(name, "name")); });
}

const scriptella_value* scriptella_call_evaluate(scriptella_call* call, const char* expression) {
  return lendValue(call, [&] { return elementOf(call).evaluate(utf8Of(expression, "expression")); });
}

const scriptella_value* scriptella_call_row(scriptella_call* call) {
  return lendValue(call, [&] { return elementOf(call).row(); });
}

const char* scriptella_call_substitute(scriptella_call* call, const char* text, size_t* length) {
  return lendText(call, length, [&] { return elementOf(call).substitute(utf8Of(text, "text")); });
}

const char* scriptella_call_text_of(scriptella_call* call, const scriptella_value* value, size_t* length) {
  return lendText(call, length, [&] { return elementOf(call).textOf(valueOf(value)); });
}

scriptella_status scriptella_call_count(scriptella_call* call, uint64_t statements, uint64_t affected_rows) {
  return within(call, [&] { elementOf(call).count(statements, affected_rows); });
}

scriptella_status scriptella_call_checkpoint(scriptella_call* call) {
  return within(call, [&] { elementOf(call).checkpoint(); });
}

scriptella_status scriptella_set_columns(scriptella_call* call, const char* const* names, size_t count) {
  return within(call, [&] {
    std::vector<std::string> columns;
    for (size_t i = 0; i < count; ++i) columns.push_back(utf8Of(required(names, "names")[i], "names"));
    rowsOf(call).setColumns(std::move(columns));
  });
}

scriptella_status scriptella_emit_row(scriptella_call* call) {
  return within(call, [&] {
    rowsOf(call).emit(call->stack->values());
    forgetEmitted(call);
  });
}

scriptella_status scriptella_emit_records(scriptella_call* call) {
  return within(call, [&] {
    rowsOf(call).emitRecords(call->stack->values());
    forgetEmitted(call);
  });
}
