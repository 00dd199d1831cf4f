// The expressions of a <Transformation> file (docs/transformation.md), checked for types when they are compiled.
// A formula may be evaluated on several threads at once, unless its context `dependsOnOrder`.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "commands/transformation/lookup_map.hpp"
#include "commands/transformation/source_fields.hpp"
#include "expr/regex.hpp"
#include "expr/scope.hpp"

namespace scriptella::transformation {

// The values of `-Dname=value`.
using Parameters = std::map<std::string, std::string>;

// `text` with each parameter's value in place of its name between section signs. Throws Error for an unknown name.
std::string withParameters(std::string_view text, const Parameters& parameters);

// What the formulas of one file share. It outlives them.
struct FormulaContext {
  // The map of that name in any case, or null.
  [[nodiscard]] LookupMap* mapNamed(std::string_view name);

  SourceFields sourceFields;
  std::deque<LookupMap> lookupMaps;
  std::uint64_t rowsWritten = 0;
  bool dependsOnOrder = false;  // A formula's value depends on the records before this one.
};

// A call of an operator, a field or a literal.
struct Term {
  // The letters that stand for types in signatures. An argument of type Any is turned into a string.
  enum Type : char { String = 's', Int = 'i', Bool = 'b', Any = 'x', AnyAsIs = 'v' };
  using Evaluator = Value (*)(const Term&, const Scope&);

  [[nodiscard]] Value evaluate(const Scope& record) const { return evaluator(*this, record); }

  Evaluator evaluator = nullptr;
  Type type = String;
  std::vector<Term> arguments{};

  // Each is set for the terms that need it.
  Value literal{};
  const SourceFields::Field* field = nullptr;
  const LookupMap* map = nullptr;
  std::size_t mapField = 0;
  const FormulaContext* context = nullptr;
  std::optional<Regex> regex{};
  std::unique_ptr<std::unordered_set<std::string>> seen{};
};

struct FormulaOperator {
  std::string_view name;
  std::string_view parameters;  // A Term::Type for each.
  Term::Type result;
  Term::Evaluator evaluator;
  // If there is one, it completes a term whose arguments have been checked.
  void (*prepare)(Term&, FormulaContext&) = nullptr;
};

std::span<const FormulaOperator> formulaOperators();
// In any case; null if there is none.
const FormulaOperator* operatorNamed(std::string_view name);
// `term` as one of type String.
Term asText(Term term);

class Formula {
 public:
  // `user` names it in every Error, here and later: "field 'total'". `type` is Bool, or Any for its text.
  Formula(std::string_view text, Term::Type type, std::string user, const Parameters& parameters,
          FormulaContext& context);

  // It may borrow from the record, the formula and the context.
  [[nodiscard]] Value evaluate(const Scope& record) const;

 private:
  std::string user_;
  Term root_;
};

}  // namespace scriptella::transformation
