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

  // Compact JSON, with spare bytes behind it so that a short one is copied at a stroke.
  class Literal {
   public:
    explicit Literal(std::string_view text = {})
        : padded_(std::string(text).append(kStroke, ' ')), size_(text.size()) {}
    void appendTo(Buffer& out) const;

   private:
    static constexpr std::size_t kStroke = 32;
    std::string padded_;
    std::size_t size_;
  };

  struct Slot {
    Literal before;
    Expression expression;
    std::string key;  // Of the innermost member that holds it, in quotes; or empty.
    unsigned depth;
  };

  void appendValue(Buffer& out, const Slot& slot, const Value& value, const TimeZone& zone) const;

  const std::string source_;
  const RecordStyle style_;
  std::vector<Slot> slots_;
  Literal ending_;
};

}  // namespace scriptella
