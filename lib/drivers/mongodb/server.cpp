#include "drivers/mongodb/server.hpp"

#include "drivers/mongodb/reply.hpp"
#include "scriptella/errors.hpp"

namespace scriptella::mongodb {
namespace {

using namespace std::chrono_literals;

// The server drops a session, and its cursors with it, after 30 minutes without use.
constexpr auto kSessionRefresh = 5min;
constexpr int kQuietMillisBeforeProbe = 5000;
constexpr int kWireVersionOfBulkWrite = 25;  // MongoDB 8.0.

ClientHandle makeClient(const mongoc_uri_t* uri) {
  bson_error_t error;
  ClientHandle client(mongoc_client_new_from_uri_with_error(uri, &error));
  if (!client) throw Error(error.message);
  mongoc_client_set_error_api(client.get(), MONGOC_ERROR_API_VERSION_2);
  return client;
}

std::string pingCommand() {
  Bson command;
  BSON_APPEND_INT32(command.get(), "ping", 1);
  return std::string(bytesOf(command.get()));
}

std::string sessionCommand(const char* name, std::string_view sessionId) {
  Bson sessions;
  BSON_APPEND_DOCUMENT(sessions.get(), "0", Bson(sessionId).get());
  Bson command;
  BSON_APPEND_ARRAY(command.get(), name, sessions.get());
  return std::string(bytesOf(command.get()));
}

bool send(const Client& client, std::string_view command, bson_error_t& error) {
  Bson options;
  client.joinSession(options);
  return mongoc_client_command_with_opts(client.handle.get(), "admin", Bson(command).get(),
                                         mongoc_client_get_read_prefs(client.handle.get()), options.get(), nullptr,
                                         &error);
}

void refreshSession(const Client& client) {
  bson_error_t ignored;
  if (client.session) send(client, pingCommand(), ignored);
}

// Left to end the session itself, the library would wait for a server that is gone, and print a warning if it failed.
void disconnect(Client& client) {
  if (!client.handle) return;
  const std::string sessionId(client.session ? bytesOf(mongoc_client_session_get_lsid(client.session.get())) : "");
  client.session.reset();
  std::size_t count = 0;
  mongoc_server_description_t** const servers = mongoc_client_get_server_descriptions(client.handle.get(), &count);
  mongoc_server_descriptions_destroy_all(servers, count);
  bson_error_t ignored;
  if (count > 0 && !sessionId.empty()) send(client, sessionCommand("endSessions", sessionId), ignored);
  mongoc_client_reset(client.handle.get());
  client.handle.reset();
}

}  // namespace

void Client::joinSession(Bson& options) const {
  bson_error_t error;
  if (session && !mongoc_client_session_append(session.get(), options.get(), &error)) throw Error(error.message);
}

Server::Server(Address address, Waiter& waiter)
    : uri_(std::move(address.uri)),
      client_(new Client{std::move(address.database), nullptr, nullptr}),
      worker_([client = client_] { refreshSession(*client); }, kSessionRefresh) {
  auto connected = submit([uri = uri_](Client& client) {
    try {
      return connect(client, uri.get());
    } catch (...) {
      disconnect(client);
      throw;
    }
  });
  try {
    facts_ = await(connected, waiter);
  } catch (const Error& cause) {
    worker_.drain(100ms);
    throw Error("cannot connect to MongoDB at " + address.hosts + ": " + cause.what());
  }
}

Server::~Server() {
  try {
    submit(disconnect);
    if (isLost_ || worker_.drain(100ms) || facts_.sessionId.empty()) return;
    sendAside(sessionCommand("killSessions", facts_.sessionId));
    if (aside_ && aside_->drain(400ms)) worker_.drain(200ms);
  } catch (const std::exception&) {
    // Without memory or a thread for a farewell, the session is left for the server to expire.
  }
}

Server::Facts Server::connect(Client& client, const mongoc_uri_t* uri) {
  client.handle = makeClient(uri);
  bson_error_t error;
  const DescriptionHandle server(mongoc_client_select_server(
      client.handle.get(), false, mongoc_client_get_read_prefs(client.handle.get()), &error));
  if (!server) throw Error(error.message);
  client.session.reset(mongoc_client_start_session(client.handle.get(), nullptr, &error));
  if (!send(client, pingCommand(), error)) throw Error(error.message);

  const std::string_view type = mongoc_server_description_type(server.get());
  Facts facts{.isSharded = type == "Mongos" || type == "LoadBalancer"};
  // The library never retries that command, so it is used only where the others would not be retried either.
  const bool retries = type != "Standalone" && mongoc_uri_get_option_as_bool(uri, MONGOC_URI_RETRYWRITES, true);
  const bson_t* const hello = mongoc_server_description_hello_response(server.get());
  facts.takesMixedWrites = !retries && numberAt(hello, "maxWireVersion") >= kWireVersionOfBulkWrite;
  if (client.session) facts.sessionId = bytesOf(mongoc_client_session_get_lsid(client.session.get()));
  return facts;
}

void Server::checkOnServer(Watch& watch) {
  if (!watch.probe.valid()) {
    watch.quietMillis += kCheckpointMillis;
    if (watch.quietMillis >= kQuietMillisBeforeProbe) watch.probe = sendAside(pingCommand());
  } else if (watch.probe.wait_for(0s) == std::future_status::ready) {
    watch.quietMillis = 0;
    if (const std::optional<std::string> cause = watch.probe.get()) {
      isLost_ = true;
      throw Error("the connection to MongoDB was lost: the server has stopped answering: " + *cause).markFatal();
    }
  }
}

std::future<std::optional<std::string>> Server::sendAside(std::string command) {
  if (!aside_) aside_.emplace();
  return aside_->submit([original = uri_, command = std::move(command)]() -> std::optional<std::string> {
    const UriHandle uri(mongoc_uri_copy(original.get()));
    mongoc_uri_set_option_as_int32(
        uri.get(), MONGOC_URI_SOCKETTIMEOUTMS,
        mongoc_uri_get_option_as_int32(uri.get(), MONGOC_URI_CONNECTTIMEOUTMS, MONGOC_DEFAULT_CONNECTTIMEOUTMS));
    Client client{{}, makeClient(uri.get()), nullptr};
    bson_error_t error;
    const bool answered = send(client, command, error) ||
                          (error.domain != MONGOC_ERROR_STREAM && error.domain != MONGOC_ERROR_SERVER_SELECTION);
    disconnect(client);
    return answered ? std::nullopt : std::optional<std::string>(error.message);
  });
}

}  // namespace scriptella::mongodb
