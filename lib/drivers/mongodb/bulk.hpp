// One ordered request of writes. It is built on one thread and sent on another.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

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

// The pairs of a kind of write and a collection that the server has accepted. Only those go in a mixed request, since
// the server breaks that off at a name that it does not allow, without saying how far it came.
class ProvenTargets {
 public:
  void add(Action action, std::string_view collection);
  [[nodiscard]] bool has(const Request& write) const;

 private:
  std::unordered_set<std::string> keys_;
};

// The writes that go in one request. It borrows them, and an insert among them has one document.
class WriteList {
 public:
  // Writes may differ in kind and collection if `mixable` has them all.
  explicit WriteList(const ProvenTargets& mixable) : mixable_(mixable) {}

  // False if the write belongs in another request; never for the first.
  bool add(const Request& write);

  [[nodiscard]] std::span<const Request> writes() const noexcept { return writes_; }
  [[nodiscard]] bool isMixed() const noexcept { return isMixed_; }

 private:
  const ProvenTargets& mixable_;
  std::vector<Request> writes_;
  std::size_t bytes_ = 0;
  bool isMixed_ = false;
};

// It owns all that it sends.
class Bulk {
 public:
  // `list` is not empty.
  Bulk(const WriteList& list, const std::string& database);
  Outcome send(Client& client);

 private:
  // It is one of these two.
  BulkHandle uniform_;
  std::unique_ptr<Bson> mixedCommand_;
};

}  // namespace scriptella::mongodb
