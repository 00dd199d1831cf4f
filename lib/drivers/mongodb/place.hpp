// What the server would make of a value at each place in an operation, and how a bound value stays data there.
#pragma once

#include <cstdint>
#include <string_view>

#include "drivers/mongodb/bson_writer.hpp"
#include "scriptella/value.hpp"

namespace scriptella::mongodb {

enum class Place : std::uint8_t {
  Data,      // The server looks for nothing in it.
  Document,  // Data that must be a map.
  Plain,     // Its meaning is not known here, so a bound value may have no `$` key.

  Filter,
  Filters,       // Under `$and`, `$or`, `$nor` and `arrayFilters`.
  Condition,     // A field's value in a filter.
  ElementMatch,  // A filter or a condition.
  Members,       // Under `$in`, `$nin` and `$all`.
  Member,

  Change,  // The second argument of an update.
  Pushes,  // Under `$push` and `$addToSet`.
  Pushed,
  Pulls,
  Pulled,

  Pipeline,
  Pipelines,        // Under `$facet`.
  PipelineOrPlain,  // A pipeline if it is written as an array.
  Stage,
  StageOptions,
  Grouping,  // The options of a stage that takes mostly expressions.
  Expressions,
  Expression,
  Projection,  // Under `$project`.
  Projected,
  Selection,  // The projection of a find, where numbers and booleans choose fields.
  Function,   // Under `$function` and `$accumulator`.
  Code,

  Command,
  CommandOptions,
  Criteria,  // A filter in a command.
};

// The places within a map or an array that is written at `parent`.
Place placeOfMember(Place parent, std::string_view key);
Place placeOfElement(Place parent);

// Throws Error, quoting `binding`, if nothing may be bound at `place`.
void checkBindable(Place place, std::string_view binding);

// Writes `value` so that the server takes it for data. Throws Error if there is no such way.
BsonType writeBound(BsonWriter& writer, Place place, const Value& value);

}  // namespace scriptella::mongodb
