#include "drivers/mongodb/bulk.hpp"

#include <unordered_map>

#include "drivers/mongodb/bson_reader.hpp"
#include "drivers/mongodb/reply.hpp"

namespace scriptella::mongodb {
namespace {

using namespace std::string_view_literals;

// Far below the server's 48 MB for a message and 16 MiB for a command, so the library never splits a request.
constexpr std::size_t kMostRequestBytes = std::size_t{2} << 20;
// What a write may add to a mixed command besides its documents and its collection's name.
constexpr std::size_t kMixedWriteBytes = 160;
// So many writes of one kind are worth a request of their own, which the server runs faster than a mixed one.
constexpr std::size_t kLongStretch = 64;
constexpr std::size_t kMostProvenTargets = 10'000;

// {validate: false}: the library's own check refuses keys that the server accepts.
constexpr std::string_view kUnchecked = "\x10\0\0\0\x08validate\0\0\0"sv;
// {validate: false, upsert: true}
constexpr std::string_view kUncheckedUpsert = "\x19\0\0\0\x08validate\0\0\x08upsert\0\x01\0"sv;

// Actions of one kind go in the same server command.
Action kindOf(Action action) {
  if (action == Action::Insert) return action;
  return action == Action::RemoveOne || action == Action::RemoveMany ? Action::RemoveOne : Action::UpdateOne;
}

std::string targetKey(Action action, std::string_view collection) {
  return std::string(1, static_cast<char>(kindOf(action))).append(collection);
}

void appendIdFilter(bson_t* filter, const bson_t* document) {
  bson_iter_t id;
  bson_iter_init_find(&id, document, "_id");
  if (BSON_ITER_HOLDS_DOCUMENT(&id) || BSON_ITER_HOLDS_REGEX(&id)) {
    Bson equal;
    bson_append_iter(equal.get(), "$eq", -1, &id);
    BSON_APPEND_DOCUMENT(filter, "_id", equal.get());
  } else {
    bson_append_iter(filter, "_id", -1, &id);
  }
}

bool addUniformWrite(mongoc_bulk_operation_t* bulk, Request write, bson_error_t* error) {
  const Bson first(takeDocument(write.documents));
  switch (write.action) {
    case Action::Insert:
      return mongoc_bulk_operation_insert_with_opts(bulk, first.get(), Bson(kUnchecked).get(), error);
    case Action::Save: {
      Bson filter;
      appendIdFilter(filter.get(), first.get());
      return mongoc_bulk_operation_replace_one_with_opts(bulk, filter.get(), first.get(), Bson(kUncheckedUpsert).get(),
                                                         error);
    }
    case Action::RemoveOne:
      return mongoc_bulk_operation_remove_one_with_opts(bulk, first.get(), nullptr, error);
    case Action::RemoveMany:
      return mongoc_bulk_operation_remove_many_with_opts(bulk, first.get(), nullptr, error);
    default:
      break;
  }
  const Bson change(takeDocument(write.documents));
  auto* add = mongoc_bulk_operation_replace_one_with_opts;
  if (write.action == Action::UpdateOne) add = mongoc_bulk_operation_update_one_with_opts;
  if (write.action == Action::UpdateMany) add = mongoc_bulk_operation_update_many_with_opts;
  return add(bulk, first.get(), change.get(), Bson(write.documents).get(), error);
}

// `place` is the position of the write's collection in `nsInfo`.
void describeMixedWrite(bson_t* entry, Request write, std::int32_t place) {
  const Bson first(takeDocument(write.documents));
  if (write.action == Action::Insert) {
    BSON_APPEND_INT32(entry, "insert", place);
    BSON_APPEND_DOCUMENT(entry, "document", first.get());
    return;
  }
  const bool removes = kindOf(write.action) == Action::RemoveOne;
  BSON_APPEND_INT32(entry, removes ? "delete" : "update", place);
  BSON_APPEND_BOOL(entry, "multi", write.action == Action::UpdateMany || write.action == Action::RemoveMany);
  if (write.action == Action::Save) {
    Bson filter;
    appendIdFilter(filter.get(), first.get());
    BSON_APPEND_DOCUMENT(entry, "filter", filter.get());
    BSON_APPEND_DOCUMENT(entry, "updateMods", first.get());
    BSON_APPEND_BOOL(entry, "upsert", true);
    return;
  }
  BSON_APPEND_DOCUMENT(entry, "filter", first.get());
  if (removes) return;
  const Bson change(takeDocument(write.documents));
  const bool isPipeline = write.action != Action::Replace && bson_has_field(change.get(), "0");
  (isPipeline ? bson_append_array : bson_append_document)(entry, "updateMods", -1, change.get());
  bson_copy_to_excluding_noinit(Bson(write.documents).get(), entry, "validate", nullptr);
}

void describeMixedWrites(bson_t* command, std::span<const Request> writes, const std::string& database) {
  std::unordered_map<std::string_view, std::int32_t> places;
  Bson namespaces;
  Bson entries;
  for (std::size_t i = 0; i < writes.size(); ++i) {
    const auto [known, isNew] = places.emplace(writes[i].collection, static_cast<std::int32_t>(places.size()));
    if (isNew) {
      Bson name;
      BSON_APPEND_UTF8(name.get(), "ns", (database + "." + std::string(known->first)).c_str());
      BSON_APPEND_DOCUMENT(namespaces.get(), std::to_string(known->second).c_str(), name.get());
    }
    Bson entry;
    describeMixedWrite(entry.get(), writes[i], known->second);
    BSON_APPEND_DOCUMENT(entries.get(), std::to_string(i).c_str(), entry.get());
  }
  BSON_APPEND_INT32(command, "bulkWrite", 1);
  BSON_APPEND_BOOL(command, "errorsOnly", true);
  BSON_APPEND_ARRAY(command, "ops", entries.get());
  BSON_APPEND_ARRAY(command, "nsInfo", namespaces.get());
}

}  // namespace

void ProvenTargets::add(Action action, std::string_view collection) {
  if (keys_.size() == kMostProvenTargets) keys_.clear();
  keys_.insert(targetKey(action, collection));
}

bool ProvenTargets::has(const Request& write) const {
  return keys_.contains(targetKey(write.action, write.collection));
}

bool WriteList::add(const Request& write) {
  bytes_ += write.documents.size() + kMixedWriteBytes + write.collection.size();
  if (!writes_.empty()) {
    if (bytes_ > kMostRequestBytes) return false;
    const Request& last = writes_.back();
    if (kindOf(write.action) != kindOf(last.action) || write.collection != last.collection) {
      if (!mixable_.has(write)) return false;
      if (!isMixed_ && (writes_.size() >= kLongStretch || !mixable_.has(last))) return false;
      isMixed_ = true;
    }
  }
  writes_.push_back(write);
  return true;
}

Bulk::Bulk(const WriteList& list, const std::string& database) {
  if (list.isMixed()) {
    mixedCommand_ = std::make_unique<Bson>();
    describeMixedWrites(mixedCommand_->get(), list.writes(), database);
    return;
  }
  uniform_.reset(mongoc_bulk_operation_new(true));
  mongoc_bulk_operation_set_database(uniform_.get(), database.c_str());
  mongoc_bulk_operation_set_collection(uniform_.get(), list.writes().front().collection.data());
  for (const Request& write : list.writes()) {
    bson_error_t error;
    // Rendering has made every check that the library makes here.
    if (!addUniformWrite(uniform_.get(), write, &error)) throw Error(error.message).markFatal();
  }
}

Outcome Bulk::send(Client& client) {
  Bson reply;
  bson_error_t error;
  bool succeeded = false;
  if (const BulkHandle bulk = std::move(uniform_)) {
    mongoc_bulk_operation_set_client(bulk.get(), client.handle.get());
    mongoc_bulk_operation_set_write_concern(bulk.get(), mongoc_client_get_write_concern(client.handle.get()));
    if (client.session) mongoc_bulk_operation_set_client_session(bulk.get(), client.session.get());
    succeeded = mongoc_bulk_operation_execute(bulk.get(), reply.get(), &error) != 0;
  } else {
    Bson options;
    client.joinSession(options);
    succeeded = mongoc_client_write_command_with_opts(client.handle.get(), "admin", mixedCommand_->get(), options.get(),
                                                      reply.get(), &error);
  }
  const auto count = [&](const char* key) {
    return static_cast<std::uint64_t>(numberAt(reply.get(), key).value_or(0));
  };
  Outcome outcome;
  outcome.upserted = count("nUpserted");
  outcome.affected = count("nInserted") + count("nMatched") + count("nRemoved") + count("nDeleted") + outcome.upserted;
  outcome.error = failureOf(reply.get(), succeeded ? nullptr : &error);
  for (const char* path : {"writeErrors.0.index", "cursor.firstBatch.0.idx"}) {
    if (const auto index = numberAt(reply.get(), path)) outcome.failedWrite = *index;
  }
  return outcome;
}

}  // namespace scriptella::mongodb
