#include "drivers/mongodb/bulk.hpp"

#include "drivers/mongodb/bson_reader.hpp"
#include "drivers/mongodb/reply.hpp"

namespace scriptella::mongodb {
namespace {

using namespace std::string_view_literals;

// Far below the server's 48 MB for a message, so the library never splits a request.
constexpr std::size_t kMostRequestBytes = std::size_t{2} << 20;

// {validate: false}: the library's own check refuses keys that the server accepts.
constexpr std::string_view kUnchecked = "\x10\0\0\0\x08validate\0\0\0"sv;
// {validate: false, upsert: true}
constexpr std::string_view kUncheckedUpsert = "\x19\0\0\0\x08validate\0\0\x08upsert\0\x01\0"sv;

// Actions of one kind go in the same server command.
Action kindOf(Action action) {
  if (action == Action::Insert) return action;
  return action == Action::RemoveOne || action == Action::RemoveMany ? Action::RemoveOne : Action::UpdateOne;
}

bool addSave(mongoc_bulk_operation_t* bulk, const bson_t* document, bson_error_t* error) {
  bson_iter_t id;
  bson_iter_init_find(&id, document, "_id");
  Bson filter;
  if (BSON_ITER_HOLDS_DOCUMENT(&id) || BSON_ITER_HOLDS_REGEX(&id)) {
    Bson equal;
    bson_append_iter(equal.get(), "$eq", -1, &id);
    BSON_APPEND_DOCUMENT(filter.get(), "_id", equal.get());
  } else {
    bson_append_iter(filter.get(), "_id", -1, &id);
  }
  return mongoc_bulk_operation_replace_one_with_opts(bulk, filter.get(), document, Bson(kUncheckedUpsert).get(), error);
}

bool addWrite(mongoc_bulk_operation_t* bulk, Action action, std::string_view documents, bson_error_t* error) {
  const Bson first(takeDocument(documents));
  switch (action) {
    case Action::Insert:
      return mongoc_bulk_operation_insert_with_opts(bulk, first.get(), Bson(kUnchecked).get(), error);
    case Action::Save:
      return addSave(bulk, first.get(), error);
    case Action::RemoveOne:
      return mongoc_bulk_operation_remove_one_with_opts(bulk, first.get(), nullptr, error);
    case Action::RemoveMany:
      return mongoc_bulk_operation_remove_many_with_opts(bulk, first.get(), nullptr, error);
    default:
      break;
  }
  const Bson change(takeDocument(documents));
  auto* add = mongoc_bulk_operation_replace_one_with_opts;
  if (action == Action::UpdateOne) add = mongoc_bulk_operation_update_one_with_opts;
  if (action == Action::UpdateMany) add = mongoc_bulk_operation_update_many_with_opts;
  return add(bulk, first.get(), change.get(), Bson(documents).get(), error);
}

}  // namespace

bool Bulk::add(Action action, std::string_view collection, std::string_view documents) {
  if (!handle_) {
    handle_.reset(mongoc_bulk_operation_new(true));
    kind_ = kindOf(action);
    collection_ = collection;
  } else if (kindOf(action) != kind_ || collection != collection_ || bytes_ + documents.size() > kMostRequestBytes) {
    return false;
  }
  bytes_ += documents.size();
  bson_error_t error;
  // Rendering has made every check that the library makes here.
  if (!addWrite(handle_.get(), action, documents, &error)) throw Error(error.message).markFatal();
  return true;
}

Outcome Bulk::send(Client& client) {
  const BulkHandle bulk = std::move(handle_);
  mongoc_bulk_operation_set_client(bulk.get(), client.handle.get());
  mongoc_bulk_operation_set_database(bulk.get(), client.database.c_str());
  mongoc_bulk_operation_set_collection(bulk.get(), collection_.c_str());
  mongoc_bulk_operation_set_write_concern(bulk.get(), mongoc_client_get_write_concern(client.handle.get()));
  if (client.session) mongoc_bulk_operation_set_client_session(bulk.get(), client.session.get());

  Bson reply;
  bson_error_t error;
  const bool succeeded = mongoc_bulk_operation_execute(bulk.get(), reply.get(), &error) != 0;
  const auto count = [&](const char* key) {
    return static_cast<std::uint64_t>(numberAt(reply.get(), key).value_or(0));
  };
  Outcome outcome;
  outcome.upserted = count("nUpserted");
  outcome.affected = count("nInserted") + count("nMatched") + count("nRemoved") + outcome.upserted;
  if (succeeded) return outcome;
  outcome.error = failureOf(reply.get(), &error);
  if (const auto index = numberAt(reply.get(), "writeErrors.0.index")) outcome.failedWrite = *index;
  return outcome;
}

}  // namespace scriptella::mongodb
