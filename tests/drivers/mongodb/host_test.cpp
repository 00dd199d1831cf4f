// A host that uses mongo-c-driver itself. It needs the server that SCRIPTELLA_TEST_MONGODB names.
#include <atomic>
#include <cstdlib>

#include "drivers/mongodb/handles.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace scriptella {

TEST_CASE("A host's own client and log handler work before, during and after jobs", "[mongodb]") {
  const char* const server = std::getenv("SCRIPTELLA_TEST_MONGODB");
  REQUIRE(server != nullptr);
  mongoc_init();
  static std::atomic<int> logged;
  mongoc_log_set_handler(
      [](mongoc_log_level_t, const char* domain, const char*, void*) { logged += std::string_view(domain) == "host"; },
      nullptr);
  const mongodb::ClientHandle client(mongoc_client_new(server));
  const mongodb::CollectionHandle collection(mongoc_client_get_collection(client.get(), "scriptella_host", "t"));
  mongoc_collection_drop(collection.get(), nullptr);
  const auto count = [&] {
    return mongoc_collection_count_documents(collection.get(), mongodb::Bson().get(), nullptr, nullptr, nullptr,
                                             nullptr);
  };

  testing::Sandbox box;
  for (int run = 1; run <= 2; ++run) {
    EtlExecutor job = box.job("<connection url='" + std::string(server) + R"(/scriptella_host'/>
        <script>{operation: 'db.collection.insert', collection: 't', data: {}}</script>
        <script>{operation: 'db.collection.insert', collection: 't', data: {seen: '?{host:count()}'}}</script>)");
    std::int64_t seen = -1;
    job.registry().addFunction("host:count", [&](std::span<const Value>) { return Value::integer(seen = count()); });
    job.execute();
    CHECK(seen == 2 * run - 1);
    CHECK(count() == 2L * run);
  }
  mongoc_log(MONGOC_LOG_LEVEL_WARNING, "host", "still mine");
  mongoc_log_set_handler(mongoc_log_default_handler, nullptr);
  CHECK(logged == 1);
}

}  // namespace scriptella
