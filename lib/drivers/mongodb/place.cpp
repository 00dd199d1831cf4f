#include "drivers/mongodb/place.hpp"

#include <initializer_list>
#include <utility>

#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella::mongodb {
namespace {

using enum Place;

Place choose(std::string_view key, std::initializer_list<std::pair<std::string_view, Place>> rules, Place otherwise) {
  for (const auto& [known, place] : rules) {
    if (key == known) return place;
  }
  return otherwise;
}

bool isOperator(std::string_view key) { return key.starts_with('$'); }

// `$expr` and `$where` mean the same wherever a filter may stand.
Place inAnyFilter(std::string_view key, Place otherwise) {
  return choose(key, {{"$expr", Expression}, {"$where", Code}}, otherwise);
}

Place inFilter(std::string_view key, Place operand) {
  if (!isOperator(key)) return Condition;
  return choose(key, {{"$and", Filters}, {"$or", Filters}, {"$nor", Filters}}, inAnyFilter(key, operand));
}

// clang-format off
Place inCondition(std::string_view key) {
  if (!isOperator(key)) return Data;
  return choose(key, {{"$eq", Data}, {"$ne", Data}, {"$gt", Data}, {"$gte", Data}, {"$lt", Data}, {"$lte", Data},
                      {"$in", Members}, {"$nin", Members}, {"$all", Members},
                      {"$not", Condition}, {"$elemMatch", ElementMatch}},
                inAnyFilter(key, Plain));
}

Place inChange(std::string_view key) {
  return choose(key, {{"$push", Pushes}, {"$addToSet", Pushes}, {"$pull", Pulls},
                      {"$currentDate", Plain}, {"$bit", Plain}},
                Data);
}

Place inStage(std::string_view key) {
  return choose(key, {{"$match", Filter}, {"$project", Projection}, {"$facet", Pipelines},
                      {"$addFields", Expressions}, {"$set", Expressions}, {"$group", Expressions},
                      {"$replaceRoot", Expressions}, {"$replaceWith", Expression}, {"$redact", Expression},
                      {"$sortByCount", Expression}, {"$documents", Expression},
                      {"$bucket", Grouping}, {"$bucketAuto", Grouping}, {"$setWindowFields", Grouping},
                      {"$fill", Grouping}, {"$score", Grouping}},
                StageOptions);
}

Place inStageOptions(std::string_view key) {
  return choose(key, {{"pipeline", Pipeline}, {"pipelines", Pipelines}, {"whenMatched", PipelineOrPlain},
                      {"input", StageOptions}, {"let", Expressions}, {"startWith", Expression},
                      {"query", Filter}, {"filter", Filter}, {"restrictSearchWithMatch", Filter}},
                Plain);
}

Place inCommand(std::string_view key) {
  return choose(key, {{"pipeline", Pipeline}, {"update", PipelineOrPlain}, {"u", PipelineOrPlain},
                      {"explain", CommandOptions}, {"updates", CommandOptions}, {"deletes", CommandOptions},
                      {"filter", Criteria}, {"query", Criteria}, {"q", Criteria},
                      {"let", Expressions}, {"projection", Selection}, {"fields", Selection},
                      {"map", Code}, {"reduce", Code}, {"finalize", Code}},
                Plain);
}
// clang-format on

Place inExpression(std::string_view key) {
  return choose(key, {{"$literal", Data}, {"$function", Function}, {"$accumulator", Function}}, Expression);
}

bool isPlainMap(const Value& value) { return value.isMap() && value.form() != Form::BsonWrapper; }

void requireKind(const Value& value, Kind kind, std::string_view what) {
  if (value.kind() == kind && value.form() != Form::BsonWrapper) return;
  const std::string_view found = value.form() == Form::BsonWrapper ? "a BSON value" : kindName(value.kind());
  throw Error("the value bound in 'data' as " + std::string(what) + " must be a " + std::string(kindName(kind)) +
              ", not " + std::string(found));
}

void refuseOperatorKeys(const Value& value) {
  for (std::size_t i = 0; isPlainMap(value) && i < value.size(); ++i) {
    const Value& key = value.keyAt(i);
    if (key.isText() && isOperator(key.chars())) {
      throw Error("a bound value has the key " + inQuotes(key.chars()) +
                  ", which would act as an operator here; write operators in the job and bind their operands");
    }
  }
}

void refuseRegularExpression(const Value& value) {
  if (value.form() == Form::BsonWrapper && value.find("$regularExpression") != nullptr) {
    throw Error("a bound regular expression would act as a pattern here; write {$regex: '?pattern'} for that");
  }
}

BsonType writeItems(BsonWriter& writer, Place place, const Value& value) {
  refuseOperatorKeys(value);
  if (!value.isList() && !isPlainMap(value)) return writer.value(value);
  return writer.container(value, [&](const Value& item) { return writeBound(writer, place, item); });
}

BsonType writeFields(BsonWriter& writer, Place place, const Value& value, std::string_view what) {
  requireKind(value, Kind::Map, what);
  return writeItems(writer, place, value);
}

BsonType writeUnder(BsonWriter& writer, std::string_view key, const Value& value) {
  return writer.document([&] { writer.element(key, [&] { return writer.value(value); }); });
}

BsonType writeEquality(BsonWriter& writer, const Value& map) {
  return writer.document([&] {
    writer.element("$eq", [&] { return writer.value(map); });
    // This changes no match, but keeps the server off its shortcut for `_id`, which looks inside `$eq` for operators.
    if (isPlainMap(map) && map.size() > 0 && map.keyAt(0).isText() && isOperator(map.keyAt(0).chars())) {
      writer.element("$exists", [&] { return writer.value(Value::boolean(true)); });
    }
  });
}

BsonType writePushed(BsonWriter& writer, const Value& value) {
  if (!value.isMap()) return writer.value(value);
  const auto writeOnlyElement = [&] { writer.element("0", [&] { return writer.value(value); }); };
  return writer.document(
      [&] { writer.element("$each", [&] { return writer.document(writeOnlyElement, BsonType::Array); }); });
}

// Other values are constants as they stand, and some options of operators accept nothing else.
BsonType writeConstant(BsonWriter& writer, const Value& value) {
  const bool isAmbiguous = value.isContainer() || (value.isText() && isOperator(value.chars()));
  return isAmbiguous ? writeUnder(writer, "$literal", value) : writer.value(value);
}

}  // namespace

Place placeOfMember(Place parent, std::string_view key) {
  switch (parent) {
    case Data:
    case Document:
    case Pushed:
      return Data;
    case Plain:
    case PipelineOrPlain:
    case Filters:
    case Members:
      return inAnyFilter(key, Plain);
    case Criteria:
      return key == "$regex" ? Plain : inAnyFilter(key, Criteria);
    case Filter:
      return inFilter(key, Plain);
    case Condition:
    case Member:
      return inCondition(key);
    case ElementMatch:
    case Pulled:
      return inFilter(key, inCondition(key));
    case Change:
      return inChange(key);
    case Pushes:
      return Pushed;
    case Pulls:
      return Pulled;
    case Pipelines:
      return Pipeline;
    case Pipeline:
    case Stage:
      return inStage(key);
    case StageOptions:
      return inStageOptions(key);
    case Grouping:
      return choose(key, {{"boundaries", Plain}, {"sortBy", Plain}, {"partitionByFields", Plain}}, Expression);
    case Expressions:
      return Expression;
    case Expression:
      return inExpression(key);
    case Projection:
    case Projected:
      return isOperator(key) ? inExpression(key) : Projected;
    case Selection:
      return isOperator(key) ? choose(key, {{"$elemMatch", ElementMatch}}, inExpression(key)) : Selection;
    case Function:
      return choose(key, {{"args", Expression}, {"initArgs", Expression}, {"accumulateArgs", Expression}}, Code);
    case Command:
    case CommandOptions:
      return inCommand(key);
    case Code:
      break;
  }
  return Code;
}

Place placeOfElement(Place parent) {
  switch (parent) {
    case Condition:
    case Member:
    case Pushed:
    case Pulled:
      return Data;
    case Filters:
      return Filter;
    case Members:
      return Member;
    case Change:
    case Pipeline:
    case PipelineOrPlain:
      return Stage;
    case Projected:
    case Selection:
      return Expression;
    default:
      return parent;
  }
}

void checkBindable(Place place, std::string_view binding) {
  const char* what = nullptr;
  if (place == Command) what = "a whole command";
  if (place == Pipeline || place == Pipelines) what = "a whole pipeline";
  if (place == Stage) what = "a whole stage";
  if (place == Code || place == Function) what = "JavaScript, such as that of $where,";
  if (what == nullptr) return;
  throw Error(std::string(what) + " cannot be bound, since a bound value is only ever data: " + inQuotes(binding));
}

BsonType writeBound(BsonWriter& writer, Place place, const Value& value) {
  if (spellsJson(value)) return writeBound(writer, place, spelledValue(value));
  switch (place) {
    case Data:
      return writer.value(value);
    case Document:
      requireKind(value, Kind::Map, "a document");
      return writer.value(value);
    case Filter:
    case ElementMatch:
      return writeFields(writer, Condition, value, "a filter");
    case Filters:
      requireKind(value, Kind::List, "filters");
      return writeItems(writer, Filter, value);
    case Condition:
      return value.isMap() ? writeEquality(writer, value) : writer.value(value);
    case Pulled:
      return value.isMap() ? writeUnder(writer, "$eq", value) : writer.value(value);
    case Members:
      return writeItems(writer, Member, value);
    case Member:
      refuseRegularExpression(value);
      return writeItems(writer, Data, value);
    case Criteria:
      refuseRegularExpression(value);
      return writeItems(writer, Criteria, value);
    case Change:
      return writeFields(writer, Data, value, "a replacement");
    case Pushes:
      return writeFields(writer, Pushed, value, "the fields to add to");
    case Pushed:
      return writePushed(writer, value);
    case Pulls:
      return writeFields(writer, Pulled, value, "the fields to pull from");
    case Grouping:
    case Expressions:
      return writeFields(writer, Expression, value, "a set of fields");
    case Expression:
      return writeConstant(writer, value);
    case Projection:
      return writeFields(writer, Selection, value, "a projection");
    case Projected:
      return writeUnder(writer, "$literal", value);
    case Selection:
      return isPlainMap(value) ? writeItems(writer, Selection, value) : writeConstant(writer, value);
    default:
      return writeItems(writer, Plain, value);
  }
}

}  // namespace scriptella::mongodb
