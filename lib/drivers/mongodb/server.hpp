// A connection to MongoDB whose calls run on a thread of its own. Only the thread that executes the job uses it.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "drivers/mongodb/address.hpp"
#include "drivers/mongodb/worker.hpp"
#include "value/waiter.hpp"

namespace scriptella::mongodb {

// What tasks work with. Only the worker's thread touches it.
struct Client {
  // Adds the session, if there is one, to the options of a call.
  void joinSession(Bson& options) const;

  const std::string database;
  ClientHandle handle;
  SessionHandle session;  // Null if the server has no sessions.
};

class Server {
 public:
  // Connects and logs in. Throws Error, naming the hosts, if it cannot.
  Server(Address address, Waiter& waiter);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Ends whatever is still running on the server, and takes under a second even if that is out of reach.
  ~Server();

  // Queues `task(Client&)`, which must own all that it uses.
  template <typename Task>
  auto submit(Task task) {
    return worker_.submit([client = client_, task = std::move(task)]() mutable { return task(*client); });
  }

  // Waits for as long as the server shows signs of life, and throws a fatal Error once it does not.
  template <typename Result>
  Result await(std::future<Result>& result, Waiter& waiter) {
    Watch watch;
    while (result.wait_for(std::chrono::milliseconds(kCheckpointMillis)) != std::future_status::ready) {
      waiter.checkpoint();
      checkOnServer(watch);
    }
    return result.get();
  }

  [[nodiscard]] const std::string& database() const noexcept { return client_->database; }
  // Whether to use `bulkWrite`, which takes writes of any kinds and collections.
  [[nodiscard]] bool takesMixedWrites() const noexcept { return facts_.takesMixedWrites; }
  // Whether one `_id` can occur twice in a collection, on different shards.
  [[nodiscard]] bool isSharded() const noexcept { return facts_.isSharded; }

 private:
  struct Facts {
    bool isSharded = false;
    bool takesMixedWrites = false;
    std::string sessionId;  // BSON, or empty.
  };
  struct Watch {
    int quietMillis = 0;
    std::future<std::optional<std::string>> probe;
  };

  static Facts connect(Client& client, const mongoc_uri_t* uri);
  void checkOnServer(Watch& watch);
  // Sends a command through a second connection. The result is why the server could not be reached, if so.
  std::future<std::optional<std::string>> sendAside(std::string command);

  const std::shared_ptr<const mongoc_uri_t> uri_;
  const std::shared_ptr<Client> client_;
  Facts facts_;
  bool isLost_ = false;
  Worker worker_;
  std::optional<Worker> aside_;
};

}  // namespace scriptella::mongodb
