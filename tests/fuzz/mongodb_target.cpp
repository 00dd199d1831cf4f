// MongoDB operations, rendered to BSON. No server sees them.
#include "drivers/mongodb/bson_reader.hpp"
#include "drivers/mongodb/handles.hpp"
#include "drivers/mongodb/operation.hpp"
#include "fuzz/fuzz.hpp"
#include "value/json/extended.hpp"
#include "value/json/json.hpp"

namespace scriptella::fuzz {
namespace {

std::string bsonOf(const Value& document) {
  Buffer bytes;
  const TimeZone utc;
  mongodb::BsonWriter(bytes, utc, mongodb::Decimals::Auto).value(document);
  return bytes.str();
}

void checkDocument(std::string_view bytes) {
  require(bson_validate(mongodb::Bson(bytes).get(), BSON_VALIDATE_NONE, nullptr), "libbson accepts the document");
  Arena arena;
  const Value document = mongodb::BsonReader(arena).document(bytes);
  requireSame(bytes, bsonOf(document), "BSON is copied without loss");
  Buffer json;
  appendExtendedJson(json, document, TimeZone());
  // A bound map may have the key of a wrapper, which Extended JSON cannot tell from one.
  const auto again = unlessRefused([&] { return bsonOf(fromExtendedJson(parseJson(json.view(), arena), arena)); });
  if (again) require(*again == bytes, "BSON passes through Extended JSON without loss", json.view());
}

}  // namespace

void mongoDbOperations(std::string_view input) {
  const auto decimals = static_cast<mongodb::Decimals>(takeChoice(input, 3));
  Variables variables;
  const auto operations = unlessRefused([&] { return compileOperations(input, variables.compiler, decimals); });
  if (!operations) return;
  for (const auto& operation : *operations) {
    const auto request = unlessRefused([&] {
      Payload payload;
      operation->render(variables.scope, payload);
      return payload.bytes.str();
    });
    if (!request) continue;
    for (std::string_view rest = mongodb::Request(*request).documents; !rest.empty();) {
      checkDocument(mongodb::takeDocument(rest));
    }
  }
}

}  // namespace scriptella::fuzz
