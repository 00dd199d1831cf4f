#include "drivers/postgresql/statement_cache.hpp"

#include <algorithm>
#include <charconv>

#include "drivers/postgresql/errors.hpp"
#include "drivers/postgresql/pipeline.hpp"
#include "drivers/sql/analysis.hpp"

namespace scriptella::postgresql {
namespace {

constexpr std::size_t kMostParameters = 65535;

Oid typeToDeclare(const Value& value, const Shape::Slot& slot, bool isSelect) noexcept {
  if (slot.isAssigned) return fillsAsText(value, slot.wanted) ? oid::kUntyped : typeOf(value);
  const bool isTruth = slot.wanted == oid::kBoolean && value.kind() == Kind::Integer && fillsAsText(value, slot.wanted);
  // The server's own cast would keep only 15 digits.
  const bool keepsDigits = slot.wanted == oid::kNumeric && value.kind() == Kind::Double && !isSelect;
  return isTruth || keepsDigits ? slot.wanted : typeOf(value);
}

bool fits(const Prepared& prepared, std::span<const Oid> declared, std::span<const Value> values) noexcept {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (prepared.declared[i] != declared[i] && !(prepared.takesAnyNull && values[i].isNull())) return false;
  }
  return true;
}

bool resolvesAsWanted(const Prepared& prepared, const Shape& shape) {
  return std::ranges::equal(prepared.parameters, shape.slots, [](const Type& type, const Shape::Slot& slot) {
    return type.base == slot.wanted || (isIntegerType(type.base) && isIntegerType(slot.wanted));
  });
}

// The parameter in "could not determine data type of parameter $2", from 0. Whatever the language, `$2` is there.
std::size_t undecidedParameterOf(const Error& error) {
  const std::string_view message = error.what();
  const std::size_t dollar = message.find('$');
  std::size_t number = 0;
  const bool isUndecided = hasState(error, state::kTypeUndecided) || hasState(error, state::kTypeInconsistent);
  if (isUndecided && dollar != std::string_view::npos) {
    std::from_chars(message.data() + dollar + 1, message.data() + message.size(), number);
  }
  return number == 0 ? kMostParameters : number - 1;
}

// `declared` with `text` for each untyped parameter alone, and then for all of them.
std::vector<std::vector<Oid>> guessesOfText(const Shape& shape, const std::vector<Oid>& declared) {
  constexpr std::size_t kMostGuesses = 32;
  std::vector<std::vector<Oid>> guesses;
  std::vector<Oid> allText = declared;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    if (declared[i] != oid::kUntyped || shape.slots[i].isAssigned) continue;
    allText[i] = oid::kText;
    if (guesses.size() < kMostGuesses) guesses.emplace_back(declared)[i] = oid::kText;
  }
  if (guesses.size() > 1) guesses.push_back(std::move(allText));
  return guesses;
}

// Equal for texts that give their parameters to the same columns. Empty if a parameter stands anywhere else.
std::string destinationsOf(std::string_view sql, std::size_t parameterCount) {
  const sql::Assignments assignments = sql::assignmentsOf(sql, kDialect);
  sql::Lexer lexer(sql, kDialect);
  if (assignments.list.size() != parameterCount || lexer.peek().is("WITH")) return {};
  while (!lexer.atEnd() && !lexer.peek().is("VALUES") && !lexer.peek().is("SET")) lexer.take();
  std::string destinations(sql.substr(0, lexer.offset()));
  for (const sql::Assignment& assignment : assignments.list) {
    destinations.append(1, '\0').append(std::to_string(assignment.position)).append(" ").append(assignment.column);
  }
  return destinations;
}

}  // namespace

Shape& StatementCache::shapeOf(const Effect& effect, std::string_view sql) {
  if (const auto found = shapes_.find({effect.statement, sql}); found != shapes_.end()) return *found->second;
  const std::span<const Value> values = effect.values();
  if (values.size() > kMostParameters) {
    throw sqlError("a PostgreSQL statement can have at most 65,535 parameters", state::kTooManyArguments);
  }
  auto shape = std::make_unique<Shape>();
  shape->sql = sql;
  shape->isSelect = sql::verbOf(sql, kDialect) == sql::Verb::Select;
  shape->slots.resize(values.size());
  for (const sql::Assignment& assignment : sql::assignmentsOf(sql, kDialect).list) {
    if (assignment.parameter < values.size()) shape->slots[assignment.parameter].isAssigned = true;
  }
  const Prepared& probed = probe(*shape, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (probed.declared[i] == oid::kUntyped) shape->slots[i].wanted = probed.parameters[i].base;
  }
  textBytes_ += sql.size();
  const Key key{effect.statement, shape->sql};
  return *shapes_.emplace(key, std::move(shape)).first->second;
}

Shape* StatementCache::twinOf(const Effect& effect, std::string_view sql) {
  constexpr std::size_t kMostTwins = 16;
  if (sql::SqlStatement::of(effect).isFixed() || shapes_.contains({effect.statement, sql})) return nullptr;
  std::pair key(effect.statement, destinationsOf(sql, effect.valueCount));
  if (key.second.empty()) return nullptr;
  const auto found = twins_.find(key);
  if (found != twins_.end() && found->second.size() == kMostTwins) return found->second.front();
  Shape* const own = &shapeOf(effect, sql);
  twins_[std::move(key)].push_back(own);
  return nullptr;
}

const Prepared& StatementCache::probe(Shape& shape, std::span<const Value> values) {
  const std::vector<Oid> untyped(values.size(), oid::kUntyped);
  std::vector<Oid> declared = untyped;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!shape.slots[i].isAssigned) declared[i] = typeOf(values[i]);
  }
  try {
    return prepare(shape, untyped);
  } catch (const Error& error) {
    // Some, like `?a + ?b`, mean nothing without their values' types.
    if (error.isFatal() || declared == untyped || !error.diagnostic().sqlState.value_or("").starts_with("42")) throw;
  }
  return prepare(shape, declared);
}

const Prepared& StatementCache::preparedFor(Shape& shape, std::span<const Value> values) {
  declared_.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    declared_[i] = typeToDeclare(values[i], shape.slots[i], shape.isSelect);
  for (const Prepared& variant : shape.variants) {
    if (fits(variant, declared_, values)) return variant;
  }
  prepare(shape, declared_);
  Prepared& variant = shape.variants.back();
  variant.takesAnyNull = resolvesAsWanted(variant, shape);
  return variant;
}

MergePlan& StatementCache::planOf(Shape& shape, std::size_t upcoming) {
  if (shape.plannedAt == epoch_) return shape.plan;
  shape.unplannedUses += upcoming;
  if (shape.unplannedUses < kWorthPlanning) return shape.plan = {};
  shape.plan = planMerging(shape.sql, catalog_);
  shape.plannedAt = epoch_;
  shape.unplannedUses = 0;
  return shape.plan;
}

std::shared_ptr<const Layout> StatementCache::currentLayoutOf(const std::string& sql) {
  Pipeline pipeline(session_);
  pipeline.prepare("", sql, {});
  pipeline.describe("");
  const Pipeline::Outcome outcome = pipeline.finish();
  if (outcome.error) throw Error(*outcome.error);
  return layoutOf(outcome.description);
}

std::shared_ptr<const Layout> StatementCache::layoutOf(const Result& description) {
  Layout layout;
  std::vector<std::string> names;
  for (int i = 0; i < PQnfields(description.get()); ++i) {
    names.emplace_back(PQfname(description.get(), i));
    layout.types.push_back(catalog_.type(PQftype(description.get(), i)));
  }
  layout.columns = std::make_shared<TableColumns>(std::move(names));
  return std::make_shared<Layout>(std::move(layout));
}

const Prepared& StatementCache::prepare(Shape& shape, const std::vector<Oid>& declared) {
  Prepared prepared{"scriptella_" + std::to_string(++lastNumber_), declared};
  const Result description = describeWithText(shape, prepared.name, declared);
  for (int i = 0; i < PQnparams(description.get()); ++i) {
    prepared.parameters.push_back(catalog_.type(PQparamtype(description.get(), i)));
  }
  prepared.layout = layoutOf(description);
  // SQL's own `$1` may be more than the job binds. Executing then fails with the server's words.
  prepared.parameters.resize(declared.size());
  ++preparedCount_;
  return shape.variants.emplace_back(std::move(prepared));
}

// A function of any type, as in `to_jsonb(?a)`, refuses an untyped value without saying which.
Result StatementCache::describeWithText(const Shape& shape, const std::string& name, const std::vector<Oid>& declared) {
  try {
    return describeDeciding(shape.sql, name, declared);
  } catch (const Error& refusal) {
    if (!hasState(refusal, state::kTypeMismatch)) throw;
    for (const std::vector<Oid>& guess : guessesOfText(shape, declared)) {
      try {
        return describeDeciding(shape.sql, name, guess);
      } catch (const Error& error) {
        if (error.isFatal()) throw;
      }
    }
    throw;
  }
}

// A parameter is `text` where nothing decides, as in `?a IS NULL`.
Result StatementCache::describeDeciding(const std::string& sql, const std::string& name, std::vector<Oid> types) {
  for (;;) {
    try {
      return describe(sql, name, types);
    } catch (const Error& error) {
      const std::size_t undecided = undecidedParameterOf(error);
      if (undecided >= types.size() || types[undecided] != oid::kUntyped) throw;
      types[undecided] = oid::kText;
    }
  }
}

Result StatementCache::describe(const std::string& sql, const std::string& name, std::span<const Oid> types) {
  const bool isGuarded = session_.inTransaction();
  Pipeline pipeline(session_);
  for (const std::string& deallocation : std::exchange(deallocations_, {})) pipeline.control(deallocation.c_str());
  if (isGuarded) pipeline.control(kSetGuard);
  pipeline.prepare(name, sql, types);
  pipeline.describe(name);
  if (isGuarded) pipeline.control(kReleaseGuard);
  Pipeline::Outcome outcome = pipeline.finish();
  if (!outcome.error) return std::move(outcome.description);
  if (isGuarded) session_.runOwn(kUndoToGuard);
  throw Error(*outcome.error);
}

void StatementCache::forget() {
  for (const auto& [key, shape] : shapes_) {
    for (const Prepared& variant : shape->variants) deallocations_.push_back("DEALLOCATE " + variant.name);
  }
  shapes_.clear();
  twins_.clear();
  preparedCount_ = 0;
  textBytes_ = 0;
}

void StatementCache::noteDeallocated() {
  forget();
  deallocations_.clear();
  catalog_.forgetPrepared();
}

}  // namespace scriptella::postgresql
