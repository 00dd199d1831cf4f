// A script's template, compiled to the bytes between its placeholders.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/script.hpp"
#include "driver/source_text.hpp"
#include "expr/expression.hpp"
#include "io/encoding.hpp"

namespace scriptella {

// How a connection writes its records.
struct RecordStyle {
  Encoding encoding;
  bool endsLine = false;
  bool extended = false;
};

class RecordTemplate final : public Statement {
 public:
  // Throws Error, with the line and column, for text that is no template.
  RecordTemplate(const SourceText& source, Compiler& compiler, RecordStyle style);

  void render(const Scope& scope, Payload& payload) const override;
  [[nodiscard]] std::string_view source() const override { return source_; }

 private:
  class Builder;

  struct Slot {
    std::string before;  // Compact JSON.
    Expression expression;
    std::string key;  // Of the innermost member that holds it, in quotes; or empty.
    unsigned depth;
  };

  void appendValue(Buffer& out, const Slot& slot, const Value& value, const TimeZone& zone) const;

  const std::string source_;
  const RecordStyle style_;
  std::vector<Slot> slots_;
  std::string ending_;
};

}  // namespace scriptella
