#include "drivers/mongodb/cursor.hpp"

#include <algorithm>

#include "driver/block.hpp"
#include "drivers/mongodb/bson_reader.hpp"
#include "drivers/mongodb/reply.hpp"
#include "drivers/mongodb/request.hpp"

namespace scriptella::mongodb {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
// A decoded document is several times as large as its BSON.
constexpr std::size_t kChunkBytes = kBlockBytes / 2;
// So many come before the server is asked for a number that suits their size.
constexpr std::size_t kSampleCount = 64;
constexpr std::int64_t kNamespaceNotFound = 26;

void add(Batch& batch, const bson_t* document) {
  if (batch.chunks.empty() || batch.chunks.back().size() + document->len > kChunkBytes) {
    batch.chunks.emplace_back();
    if (batch.count > 0) batch.chunks.back().room(kChunkBytes);
  }
  batch.chunks.back().append(bytesOf(document));
  ++batch.count;
}

}  // namespace

// The part that lives on the worker's thread.
class Cursor::Reader {
 public:
  explicit Reader(std::string_view request) : request_(request) {}

  Batch read(Client& client) {
    Batch batch;
    if (!cursor_) start(client, batch);
    if (cursor_) fill(batch);
    batch.isLast = !cursor_;
    return batch;
  }

  void close() { cursor_.reset(); }

 private:
  void start(Client& client, Batch& batch) {
    Request request(request_);
    const Bson first(takeDocument(request.documents));
    Bson options;
    client.joinSession(options);
    if (request.action == Action::Command) return runCommand(client, first.get(), options, batch);
    const CollectionHandle collection(
        mongoc_client_get_collection(client.handle.get(), client.database.c_str(), request.collection.data()));
    if (request.action == Action::Find) {
      bson_concat(options.get(), Bson(request.documents).get());
      cursor_.reset(mongoc_collection_find_with_opts(collection.get(), first.get(), options.get(), nullptr));
    } else {
      cursor_.reset(
          mongoc_collection_aggregate(collection.get(), MONGOC_QUERY_NONE, first.get(), options.get(), nullptr));
    }
  }

  void runCommand(Client& client, const bson_t* command, Bson& options, Batch& batch) {
    bson_error_t error;
    // A cursor must go on with the server that opened it.
    const DescriptionHandle server(mongoc_client_select_server(client.handle.get(), false, nullptr, &error));
    if (!server) {
      batch.error = failureOf(nullptr, &error);
      return;
    }
    BSON_APPEND_INT32(options.get(), "serverId", static_cast<std::int32_t>(mongoc_server_description_id(server.get())));
    Bson reply;
    // The server takes this one only there. Its names are whole ones, so it means the same.
    const char* const database = bson_has_field(command, "renameCollection") ? "admin" : client.database.c_str();
    const bool succeeded = mongoc_client_command_with_opts(client.handle.get(), database, command, nullptr,
                                                           options.get(), reply.get(), &error);
    const bool droppedNothing = bson_has_field(command, "drop") && numberAt(reply.get(), "code") == kNamespaceNotFound;
    if (!droppedNothing) batch.error = failureOf(reply.get(), succeeded ? nullptr : &error);
    if (batch.error) return;
    if (!numberAt(reply.get(), "cursor.id")) return add(batch, reply.get());
    cursor_.reset(mongoc_cursor_new_from_command_reply_with_opts(client.handle.get(), reply.get(), options.get()));
    bson_init(reply.get());  // The cursor has taken its content.
  }

  void fill(Batch& batch) {
    std::size_t bytes = 0;
    const bson_t* document = nullptr;
    while (bytes < kBatchBytes && mongoc_cursor_next(cursor_.get(), &document)) {
      add(batch, document);
      bytes += document->len;
      // Left to itself the server sends 16 MiB at a time.
      if (batch.count <= kSampleCount || bytes >= kBatchBytes) {
        mongoc_cursor_set_batch_size(cursor_.get(), static_cast<std::uint32_t>(kBatchBytes * batch.count / bytes + 1));
      }
    }
    if (bytes >= kBatchBytes) return;
    bson_error_t error;
    const bson_t* reply = nullptr;
    if (mongoc_cursor_error_document(cursor_.get(), &error, &reply)) batch.error = failureOf(reply, &error);
    batch.isPaused = !batch.error && mongoc_cursor_more(cursor_.get());
    if (!batch.isPaused) close();
  }

  const std::string request_;
  CursorHandle cursor_;
};

Cursor::Cursor(Server& server, std::string_view request)
    : server_(server), reader_(std::make_shared<Reader>(request)) {}

Cursor::~Cursor() {
  if (reader_) server_.submit([reader = reader_](Client& /*client*/) { reader->close(); });
}

void Cursor::prefetch() {
  if (!pending_.valid()) pending_ = server_.submit([reader = reader_](Client& client) { return reader->read(client); });
}

Batch Cursor::next(Waiter& waiter) {
  prefetch();
  Batch batch = server_.await(pending_, waiter);
  if (batch.isLast) reader_.reset();
  return batch;
}

}  // namespace scriptella::mongodb
