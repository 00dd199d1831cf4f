#include "value/errors.hpp"

#include <algorithm>
#include <new>

namespace scriptella {

Error::Error(std::string message) : diagnostic_(std::make_shared<Diagnostic>()) {
  diagnostic_->message = std::move(message);
}

Error::Error(Diagnostic diagnostic) : diagnostic_(std::make_shared<Diagnostic>(std::move(diagnostic))) {}

std::string Diagnostic::text() const {
  std::string out;
  const auto addPlace = [&](const std::string& place) {
    if (!place.empty()) out += place + ": ";
  };
  addPlace(line > 0 ? file + ":" + std::to_string(line) : file);
  addPlace(element);
  for (const std::string& row : rows) addPlace(row);
  addPlace(subJob);
  out += message;
  for (const std::string& code : codes) out += (&code == codes.data() ? " (" : ", ") + code;
  if (!codes.empty()) out += ")";
  if (!statement.empty() || !statementOrigin.empty()) {
    out += "\n  ";
    addPlace(statementOrigin);
    out += excerpt(statement, 2000);
  }
  return out;
}

Error typedError(std::string message, std::vector<std::string> types) {
  Error error(std::move(message));
  error.diagnostic().types = std::move(types);
  return error;
}

Error currentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::bad_alloc&) {
    return typedError("out of memory", {"java.lang.OutOfMemoryError"}).markFatal();
  } catch (const std::exception& exception) {
    return Error(exception.what());
  } catch (...) {
    return Error("a callback threw something that is not a std::exception");
  }
}

std::string excerpt(std::string_view text, std::size_t mostBytes) {
  if (text.size() <= mostBytes) return std::string(text);
  while (mostBytes > 0 && (static_cast<unsigned char>(text[mostBytes]) & 0xC0) == 0x80) --mostBytes;
  return std::string(text.substr(0, mostBytes)) + "...";
}

std::string inQuotes(std::string_view text) { return "'" + excerpt(text, 200) + "'"; }

}  // namespace scriptella
