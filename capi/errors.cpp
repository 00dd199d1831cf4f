#include "errors.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "scriptella/commands.hpp"

namespace scriptella::capi {
namespace {

std::vector<const char*> nullTerminated(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

scriptella_status give(scriptella_error** error, scriptella_status status, const Diagnostic& diagnostic) {
  if (error != nullptr) *error = new scriptella_error(diagnostic);
  return status;
}

scriptella_status translateCurrent(scriptella_error** error) {
  try {
    throw;
  } catch (const StatusError& failure) {
    return give(error, failure.status(), failure.diagnostic());
  } catch (const CommandError& failure) {
    const bool missing = failure.reason() == CommandError::Reason::MissingInput;
    return give(error, missing ? SCRIPTELLA_MISSING_INPUT : SCRIPTELLA_BAD_OPTIONS, failure.diagnostic());
  } catch (const Error& failure) {
    return give(error, SCRIPTELLA_FAILED, failure.diagnostic());
  } catch (const EtlExecutorException& failure) {
    const bool cancelled = failure.getReport().outcome == Outcome::Cancelled;
    return give(error, cancelled ? SCRIPTELLA_CANCELLED : SCRIPTELLA_FAILED, failure.getDiagnostic());
  } catch (const Cancelled& failure) {
    return give(error, SCRIPTELLA_CANCELLED, {.message = failure.what()});
  } catch (const std::bad_alloc&) {
    return give(error, SCRIPTELLA_NO_MEMORY, {.message = "out of memory"});
  } catch (const std::exception& failure) {
    return give(error, SCRIPTELLA_FAILED, {.message = failure.what()});
  } catch (...) {
    return give(error, SCRIPTELLA_HOST_ERROR, {.message = "a callback threw an exception"});
  }
}

}  // namespace

void misuse(std::string message) { throw StatusError(SCRIPTELLA_MISUSE, {.message = std::move(message)}); }

std::string utf8Of(const char* text, const char* name) {
  const std::string_view given = required(text, name);
  try {
    return std::string(Value::checkedText(given).chars());
  } catch (const Error&) {
    misuse(std::string("'") + name + "' is not valid UTF-8");
  }
}

void copySized(void* known, std::size_t knownSize, const void* given) {
  std::size_t givenSize = 0;
  std::memcpy(&givenSize, given, sizeof givenSize);
  constexpr std::size_t kLargestStruct = 4096;
  if (givenSize == 0 || givenSize > kLargestStruct || givenSize % alignof(std::size_t) != 0) {
    misuse("the 'size' of a struct must be its sizeof");
  }
  const std::string_view bytes(static_cast<const char*>(given), givenSize);
  if (bytes.find_first_not_of('\0', knownSize) != std::string_view::npos) {
    misuse("a struct uses fields that this version of the library does not have");
  }
  bytes.copy(static_cast<char*>(known), knownSize);
}

scriptella_status currentStatus(scriptella_error** error) noexcept {
  try {
    return translateCurrent(error);
  } catch (...) {
    return SCRIPTELLA_NO_MEMORY;
  }
}

}  // namespace scriptella::capi

using namespace scriptella::capi;

scriptella_error::scriptella_error(scriptella::Diagnostic from)
    : diagnostic(std::move(from)),
      text(diagnostic.text()),
      types(nullTerminated(diagnostic.types)),
      codes(nullTerminated(diagnostic.codes)),
      rows(nullTerminated(diagnostic.rows)),
      lent{.size = sizeof(scriptella_diagnostic),
           .cause = diagnostic.message.c_str(),
           .file = nullIfEmpty(diagnostic.file),
           .element = nullIfEmpty(diagnostic.element),
           .statement = nullIfEmpty(diagnostic.statement),
           .statement_origin = nullIfEmpty(diagnostic.statementOrigin),
           .sub_job = nullIfEmpty(diagnostic.subJob),
           .sql_state = diagnostic.sqlState ? diagnostic.sqlState->c_str() : nullptr,
           .types = types.data(),
           .codes = codes.data(),
           .rows = rows.data(),
           .line = diagnostic.line,
           .vendor_code = diagnostic.vendorCode.value_or(0)} {}

const char* scriptella_error_message(const scriptella_error* error) {
  return error != nullptr ? error->text.c_str() : "";
}

const scriptella_diagnostic* scriptella_error_diagnostic(const scriptella_error* error) {
  return error != nullptr ? &error->lent : nullptr;
}

void scriptella_error_free(scriptella_error* error) {
  if (error != nullptr && !error->ownedByReport) delete error;
}
