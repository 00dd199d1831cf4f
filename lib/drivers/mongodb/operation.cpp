#include "drivers/mongodb/operation.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "drivers/mongodb/syntax.hpp"
#include "drivers/mongodb/write_operations.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::mongodb {
namespace {

std::string_view collectionName(const Value& name) {
  if (name.isText() && !name.chars().empty() && name.chars().find('\0') == std::string_view::npos) return name.chars();
  throw Error("'collection' must be a name, not " + describe(name));
}

class Find final : public Operation {
 public:
  explicit Find(const Written& written)
      : Operation(written.heading, Reach::Reads),
        filter_(documentAt(written, "data", Place::Filter)),
        projection_(documentAt(written, "projection", Place::Selection)),
        sort_(documentAt(written, "sort", Place::Plain)),
        skip_(written.keys.find("skip"), "skip", written.compiler),
        limit_(written.keys.find("limit"), "limit", written.compiler) {}

 private:
  static Argument documentAt(const Written& written, std::string_view key, Place place) {
    const Value* const value = written.keys.find(key);
    if (value == nullptr) return {Value::map(), place, written.compiler};
    if (value->isMap() || isBinding(*value)) return {*value, place, written.compiler};
    throw Error("the " + inQuotes(key) + " of db.collection.find must be a document");
  }

  Action writeDocuments(BsonWriter& writer, const Scope& scope) const override {
    requireDocument(filter_.write(writer, scope), "data");
    const auto writeCount = [&](std::string_view key, std::int64_t count) {
      if (count != 0) writer.element(key, [&] { return writer.value(Value::integer(count, Form::BsonInt64)); });
    };
    writer.document([&] {
      writer.element("projection", [&] { return requireDocument(projection_.write(writer, scope), "projection"); });
      writer.element("sort", [&] { return requireDocument(sort_.write(writer, scope), "sort"); });
      writeCount("skip", skip_.in(scope));
      writeCount("limit", limit_.in(scope));
    });
    return Action::Find;
  }

  const Argument filter_;
  const Argument projection_;
  const Argument sort_;
  const Count skip_;
  const Count limit_;
};

class Aggregate final : public Operation {
 public:
  explicit Aggregate(const Written& written)
      : Operation(written.heading, reachOf(written.data())),
        pipeline_(written.data(), Place::Pipeline, written.compiler) {
    const Value& stages = written.data();
    if (!stages.isList() || !std::ranges::all_of(stages.elements(), &Value::isMap)) {
      written.failOnData("an array of stages");
    }
  }

 private:
  static Reach reachOf(const Value& stages) {
    const auto writes = [](const Value& stage) {
      return stage.isMap() && (stage.find("$out") != nullptr || stage.find("$merge") != nullptr);
    };
    return stages.isList() && std::ranges::any_of(stages.elements(), writes) ? Reach::MayWrite : Reach::Reads;
  }

  Action writeDocuments(BsonWriter& writer, const Scope& scope) const override {
    writer.document([&] { writer.element("pipeline", [&] { return pipeline_.write(writer, scope); }); });
    return Action::Aggregate;
  }

  const Argument pipeline_;
};

class Command final : public Operation {
 public:
  explicit Command(const Written& written)
      : Operation(written.heading, Reach::MayWrite), command_(written.data(), Place::Command, written.compiler) {
    if (!written.data().isMap() || written.data().size() == 0) written.failOnData("a command, such as {drop: 'name'}");
  }

 private:
  Action writeDocuments(BsonWriter& writer, const Scope& scope) const override {
    requireDocument(command_.write(writer, scope), "data");
    return Action::Command;
  }

  const Argument command_;
};

template <typename T>
std::unique_ptr<Operation> make(const Written& written) {
  return std::make_unique<T>(written);
}

constexpr std::array<std::string_view, 7> kNames{
    "db.runCommand",        "db.collection.find",   "db.collection.aggregate", "db.collection.save",
    "db.collection.insert", "db.collection.update", "db.collection.remove"};
constexpr std::array kMakers{make<Command>, make<Find>,    make<Aggregate>, compileSave,
                             compileInsert, compileUpdate, compileRemove};
// Only find has those after the first three.
constexpr std::array<std::string_view, 7> kKeys{"operation", "collection", "data", "projection",
                                                "sort",      "skip",       "limit"};

std::unique_ptr<Operation> compileOperation(const Value& keys, Compiler& compiler, Decimals decimals) {
  if (!keys.isMap()) throw Error("an operation is an object: {operation: 'NAME', collection: 'NAME', data: ...}");
  const Value* const name = keys.find("operation");
  if (name == nullptr) throw Error("an operation needs the key 'operation'");
  const std::string_view spelling = name->isText() ? name->chars() : "";
  const auto known = std::ranges::find(kNames, spelling);
  if (known == kNames.end()) throw Error("unknown operation " + describe(*name) + didYouMean(spelling, kNames));
  checkKeys(keys, std::span(kKeys).first(*known == "db.collection.find" ? kKeys.size() : 3), std::string(*known));

  Setting collection;
  if (*known != "db.runCommand") {
    if (keys.find("collection") == nullptr) throw Error(std::string(*known) + " needs the key 'collection'");
    collection = Setting(*keys.find("collection"), compiler);
    if (!collection.isBound()) collectionName(collection.constant());
  }
  return kMakers[static_cast<std::size_t>(known - kNames.begin())]({{*known, collection, decimals}, keys, compiler});
}

}  // namespace

// The debug log never shows `data`: a command such as createUser holds a password.
Operation::Operation(Heading heading, Reach reach)
    : heading_(std::move(heading)), reach_(reach), source_(heading_.name) {
  if (const Value& collection = heading_.collection.constant(); collection.isText()) {
    source_ += " on " + inQuotes(collection.chars());
  }
}

void Operation::render(const Scope& scope, Payload& payload) const {
  Buffer& out = payload.bytes;
  const std::size_t actionAt = out.size();
  out.append('\0');
  if (const Value name = heading_.collection.in(scope); heading_.collection.isBound() || !name.isNull()) {
    out.append(collectionName(name));
  }
  out.append('\0');
  BsonWriter writer(out, scope.zone(), heading_.decimals);
  const Action action = writeDocuments(writer, scope);
  out.data()[actionAt] = static_cast<char>(action);
}

std::vector<std::unique_ptr<Operation>> compileOperations(std::string_view text, Compiler& compiler,
                                                          Decimals decimals) {
  Arena arena;
  std::vector<std::unique_ptr<Operation>> operations;
  if (const std::optional<Value> root = parseRelaxedJson(text, arena)) {
    for (const Value& keys : root->isList() ? root->elements() : std::span(&*root, 1)) {
      operations.push_back(compileOperation(keys, compiler, decimals));
    }
  }
  return operations;
}

}  // namespace scriptella::mongodb
