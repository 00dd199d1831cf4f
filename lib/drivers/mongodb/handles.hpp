// Owners of mongo-c-driver's objects.
#pragma once

#include <mongoc/mongoc.h>

#include <memory>
#include <string_view>

namespace scriptella::mongodb {

template <auto Destroy>
struct Destroyer {
  template <typename T>
  void operator()(T* object) const noexcept {
    Destroy(object);
  }
};

template <typename T, auto Destroy>
using Handle = std::unique_ptr<T, Destroyer<Destroy>>;

using BulkHandle = Handle<mongoc_bulk_operation_t, mongoc_bulk_operation_destroy>;
using ClientHandle = Handle<mongoc_client_t, mongoc_client_destroy>;
using CollectionHandle = Handle<mongoc_collection_t, mongoc_collection_destroy>;
using CursorHandle = Handle<mongoc_cursor_t, mongoc_cursor_destroy>;
using DescriptionHandle = Handle<mongoc_server_description_t, mongoc_server_description_destroy>;
using SessionHandle = Handle<mongoc_client_session_t, mongoc_client_session_destroy>;
using UriHandle = Handle<mongoc_uri_t, mongoc_uri_destroy>;

// A document. It cannot move, since a bson_t may point into itself.
class Bson {
 public:
  // An empty one, to append to or to receive a reply.
  Bson() { bson_init(&document_); }
  // A view of well-formed bytes.
  explicit Bson(std::string_view bytes) {
    bson_init_static(&document_, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }
  Bson(const Bson&) = delete;
  Bson& operator=(const Bson&) = delete;
  ~Bson() { bson_destroy(&document_); }

  [[nodiscard]] bson_t* get() noexcept { return &document_; }
  [[nodiscard]] const bson_t* get() const noexcept { return &document_; }

 private:
  bson_t document_;
};

inline std::string_view bytesOf(const bson_t* document) {
  return {reinterpret_cast<const char*>(bson_get_data(document)), document->len};
}

}  // namespace scriptella::mongodb
