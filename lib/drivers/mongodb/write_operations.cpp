#include "drivers/mongodb/write_operations.hpp"

#include <bson/bson.h>

#include <algorithm>
#include <array>

#include "drivers/mongodb/bson_reader.hpp"
#include "value/errors.hpp"

namespace scriptella::mongodb {
namespace {

// The server lets one update be this much larger than a document; a little of it goes to the driver's own keys.
constexpr std::size_t kMostUpdateBytes = kMostDocumentBytes + (std::size_t{15} << 10);

bson_iter_t fieldsFrom(const Buffer& out, std::size_t start) {
  bson_iter_t fields;
  bson_iter_init_from_data(&fields, reinterpret_cast<const std::uint8_t*>(out.data() + start), out.size() - start);
  return fields;
}

void writeUpdateOptions(BsonWriter& writer, bool upsert) {
  writer.element("validate", [&] { return writer.value(Value::boolean(false)); });
  writer.element("upsert", [&] { return writer.value(Value::boolean(upsert)); });
}

class Insert final : public Operation {
 public:
  explicit Insert(const Written& written) : Operation(written.heading, Reach::OnlyWrites) {
    const Value& data = written.data();
    takesList_ = isBinding(data);
    for (const Value& document : data.isList() ? data.elements() : std::span(&data, 1)) {
      documents_.emplace_back(written.document(document, "a document or an array of them"), Place::Document,
                              written.compiler);
    }
  }

 private:
  Action writeDocuments(BsonWriter& writer, const Scope& scope) const override {
    if (const std::optional<Value> bound = takesList_ ? documents_[0].boundValue(scope) : std::nullopt) {
      for (const Value& document : bound->isList() ? bound->elements() : std::span(&*bound, 1)) {
        writeBound(writer, Place::Document, document);
      }
    } else {
      for (const Argument& document : documents_) requireDocument(document.write(writer, scope), "data");
    }
    return Action::Insert;
  }

  std::vector<Argument> documents_;
  bool takesList_;
};

class Save final : public Operation {
 public:
  explicit Save(const Written& written)
      : Operation(written.heading, Reach::OnlyWrites),
        document_(written.document(written.data(), "a document"), Place::Document, written.compiler) {
    for (std::size_t i = 0; written.data().isMap() && i < written.data().size(); ++i) {
      const std::string_view key = written.data().keyAt(i).chars();
      if (key.starts_with('$')) written.failOnData("a document, without an operator such as " + inQuotes(key));
    }
  }

 private:
  Action writeDocuments(BsonWriter& writer, const Scope& scope) const override {
    Buffer& out = writer.out();
    const std::size_t start = out.size();
    requireDocument(document_.write(writer, scope), "data");
    bson_type_t idType = BSON_TYPE_EOD;
    bool hasDollarKey = false;
    for (bson_iter_t field = fieldsFrom(out, start); bson_iter_next(&field);) {
      const std::string_view key(bson_iter_key_unsafe(&field), bson_iter_key_len(&field));
      if (key == "_id") idType = bson_iter_type(&field);
      hasDollarKey |= key.starts_with('$');
    }
    if (idType == BSON_TYPE_NULL) dropNullId(out, start);
    if (idType == BSON_TYPE_NULL || idType == BSON_TYPE_EOD) return Action::Insert;
    if (!hasDollarKey) return Action::Save;
    rewriteAsPipeline(writer, start);
    return Action::UpdateOne;
  }

  // The server takes a top-level key that starts with `$` for data only in an insert, and under `$literal`.
  static void rewriteAsPipeline(BsonWriter& writer, std::size_t start) {
    const std::string bytes(writer.out().view().substr(start));
    writer.out().truncate(start);
    Arena arena;
    const Value document = BsonReader(arena).document(bytes);
    const auto under = [&](std::string_view key, const Value& value) {
      return arena.map(std::array{Value::textView(key), value.borrowed()});
    };
    writer.value(under("_id", under("$eq", *document.find("_id"))));
    writer.value(arena.list(std::array{under("$replaceWith", under("$literal", document))}));
    writer.document([&] { writeUpdateOptions(writer, true); });
  }

  static void dropNullId(Buffer& out, std::size_t start) {
    constexpr std::size_t kElementSize = 1 + sizeof "_id";
    bson_iter_t id = fieldsFrom(out, start);
    bson_iter_find(&id, "_id");
    const std::size_t at = start + bson_iter_offset(&id);
    std::memmove(out.data() + at, out.data() + at + kElementSize, out.size() - at - kElementSize);
    out.truncate(out.size() - kElementSize);
    const std::uint32_t size = BSON_UINT32_TO_LE(static_cast<std::uint32_t>(out.size() - start));
    std::memcpy(out.data() + start, &size, sizeof size);
  }

  const Argument document_;
};

class Update final : public Operation {
 public:
  explicit Update(const Written& written)
      : Operation(written.heading, Reach::OnlyWrites),
        filter_(written.document(argumentsOf(written)[0], kShapes), Place::Filter, written.compiler, Undefined::Error),
        change_(argumentsOf(written)[1], Place::Change, written.compiler),
        replaces_(replaces(written, argumentsOf(written)[1])) {
    const std::span<const Value> rest = argumentsOf(written).subspan(2);
    if (rest.size() == 1) readOptions(written, rest[0]);
    if (rest.size() == 2) {
      upsert_ = Flag(rest.data(), "upsert", written.compiler);
      multi_ = Flag(&rest[1], "multi", written.compiler);
    }
  }

 private:
  static constexpr std::string_view kShapes =
      "[filter, change], [filter, change, options] or [filter, change, upsert, multi]";

  static std::span<const Value> argumentsOf(const Written& written) {
    const Value& data = written.data();
    if (!data.isList() || data.size() < 2 || data.size() > 4) written.failOnData(kShapes);
    return data.elements();
  }

  static bool replaces(const Written& written, const Value& change) {
    if (change.isList()) {
      const auto isStage = [](const Value& stage) {
        return stage.isMap() && stage.size() == 1 && stage.keyAt(0).chars().starts_with('$');
      };
      if (change.size() > 0 && std::ranges::all_of(change.elements(), isStage)) return false;
      written.failOnData("given one or more stages, such as {$set: {...}}, when its change is an array");
    }
    if (isBinding(written.document(change, kShapes))) return true;
    std::size_t operators = 0;
    for (std::size_t i = 0; i < change.size(); ++i) operators += change.keyAt(i).chars().starts_with('$') ? 1 : 0;
    if (operators != 0 && operators != change.size())
      written.failOnData("given a change of only operators, or of none");
    return operators == 0;
  }

  void readOptions(const Written& written, const Value& options) {
    if (!options.isMap()) written.failOnData(kShapes);
    checkKeys(options, std::array<std::string_view, 3>{"upsert", "multi", "arrayFilters"},
              "the options document of an update");
    upsert_ = Flag(options.find("upsert"), "upsert", written.compiler);
    multi_ = Flag(options.find("multi"), "multi", written.compiler);
    if (const Value* const filters = options.find("arrayFilters")) {
      if (!filters->isList() && !isBinding(*filters)) throw Error("'arrayFilters' must be an array of filters");
      if (replaces_) throw Error("'arrayFilters' needs a change with update operators");
      arrayFilters_.emplace(*filters, Place::Filters, written.compiler, Undefined::Error);
    }
  }

  Action writeDocuments(BsonWriter& writer, const Scope& scope) const override {
    const Buffer& out = writer.out();
    const std::size_t start = out.size();
    requireDocument(filter_.write(writer, scope), "data");
    const std::size_t changeStart = out.size();
    if (const BsonType type = change_.write(writer, scope); type != BsonType::Array) requireDocument(type, "data");
    if (replaces_) refusePipelineShape(out, changeStart);
    writer.document([&] {
      writeUpdateOptions(writer, upsert_.in(scope));
      if (arrayFilters_) writer.element("arrayFilters", [&] { return arrayFilters_->write(writer, scope); });
    });
    if (out.size() - start > kMostUpdateBytes) throw Error("the update is too large: MongoDB's size limit is 16 MiB");
    if (!multi_.in(scope)) return replaces_ ? Action::Replace : Action::UpdateOne;
    if (replaces_) throw Error("'multi' needs a change with update operators, not a replacement");
    return Action::UpdateMany;
  }

  // mongo-c-driver sends a document like {"0": {"$set": ...}} as a pipeline.
  static void refusePipelineShape(const Buffer& out, std::size_t start) {
    bson_iter_t field = fieldsFrom(out, start);
    bson_iter_t inner;
    if (bson_iter_next(&field) && std::string_view(bson_iter_key(&field)) == "0" && BSON_ITER_HOLDS_DOCUMENT(&field) &&
        bson_iter_recurse(&field, &inner) && bson_iter_next(&inner) && bson_iter_key(&inner)[0] == '$') {
      throw Error("a replacement cannot start with a field '0' that holds the key " + inQuotes(bson_iter_key(&inner)));
    }
  }

  const Argument filter_;
  const Argument change_;
  const bool replaces_;
  Flag upsert_;
  Flag multi_;
  std::optional<Argument> arrayFilters_;
};

class Remove final : public Operation {
 public:
  explicit Remove(const Written& written)
      : Operation(written.heading, Reach::OnlyWrites),
        filter_(filterOf(written), Place::Filter, written.compiler, Undefined::Error),
        justOne_(written.data().isList() ? &written.data().elements()[1] : nullptr, "justOne", written.compiler) {}

 private:
  static const Value& filterOf(const Written& written) {
    const Value& data = written.data();
    return written.document(data.isList() && data.size() == 2 ? data.elements()[0] : data,
                            "a filter or [filter, justOne]");
  }

  Action writeDocuments(BsonWriter& writer, const Scope& scope) const override {
    requireDocument(filter_.write(writer, scope), "data");
    return justOne_.in(scope) ? Action::RemoveOne : Action::RemoveMany;
  }

  const Argument filter_;
  const Flag justOne_;
};

}  // namespace

std::unique_ptr<Operation> compileInsert(const Written& written) { return std::make_unique<Insert>(written); }
std::unique_ptr<Operation> compileSave(const Written& written) { return std::make_unique<Save>(written); }
std::unique_ptr<Operation> compileUpdate(const Written& written) { return std::make_unique<Update>(written); }
std::unique_ptr<Operation> compileRemove(const Written& written) { return std::make_unique<Remove>(written); }

}  // namespace scriptella::mongodb
