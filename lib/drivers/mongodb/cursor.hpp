// The documents that a find, a pipeline or a command gives. Only the thread that executes the job uses it.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "drivers/mongodb/server.hpp"
#include "scriptella/errors.hpp"
#include "value/buffer.hpp"

namespace scriptella::mongodb {

// About a megabyte of results.
struct Batch {
  std::vector<Buffer> chunks;  // Each holds about a block's worth of documents, end to end.
  std::size_t count = 0;
  bool isLast = false;
  bool isPaused = false;       // The cursor is open, but has nothing more for now.
  std::optional<Error> error;  // What ended the results, after these.
};

class Cursor {
 public:
  // `request` is the bytes of a Request that is not a write. Nothing is sent until a batch is asked for.
  Cursor(Server& server, std::string_view request);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  // Has the server start on the next batch.
  void prefetch();
  // Do not call either after the last batch.
  Batch next(Waiter& waiter);

 private:
  class Reader;

  Server& server_;
  std::shared_ptr<Reader> reader_;  // Null after the last batch.
  std::future<Batch> pending_;
};

}  // namespace scriptella::mongodb
