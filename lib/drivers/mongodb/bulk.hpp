// One ordered request of writes, all of one kind and for one collection. It is built on one thread and sent on another.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "drivers/mongodb/request.hpp"
#include "drivers/mongodb/server.hpp"
#include "scriptella/errors.hpp"

namespace scriptella::mongodb {

struct Outcome {
  std::uint64_t affected = 0;
  std::uint64_t upserted = 0;
  std::optional<Error> error;
  std::optional<std::size_t> failedWrite;  // If the error is that write's own: those before it are stored.
};

class Bulk {
 public:
  // Adds the write that `documents` spell for `action`, of one document if it is an insert. False if that write belongs
  // in another request; never for the first.
  bool add(Action action, std::string_view collection, std::string_view documents);
  Outcome send(Client& client);

 private:
  BulkHandle handle_;
  Action kind_ = Action::Insert;
  std::string collection_;
  std::size_t bytes_ = 0;
};

}  // namespace scriptella::mongodb
