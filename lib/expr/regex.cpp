#include "expr/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <new>
#include <span>

#include "expr/regex_syntax.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

// A match may take this many steps, and some more for each byte, so that a long subject does not fail for its length.
constexpr std::uint64_t kMostSteps = 10'000'000;
constexpr std::uint64_t kStepsPerByte = 20;
constexpr std::uint32_t kMostHeapKibibytes = 256 << 10;
// Compiling to machine code costs as much as a few hundred short matches.
constexpr std::size_t kWorkBeforeMachineCode = 8 << 10;
constexpr std::size_t kWorkPerMatch = 64;
constexpr std::string_view kSpecialCharacters = "\\^$.|?*+()[]{}";

template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};
using Code = std::unique_ptr<pcre2_code, Releaser<pcre2_code_free>>;

template <typename Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

PCRE2_SPTR unitsOf(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string messageOf(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

Code compile(std::string_view syntax, std::uint32_t options) {
  constexpr std::uint32_t kDeepestBrackets = 100;
  const std::unique_ptr<pcre2_compile_context, Releaser<pcre2_compile_context_free>> context(
      allocated(pcre2_compile_context_create(nullptr)));
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANYCRLF);
  pcre2_set_parens_nest_limit(context.get(), kDeepestBrackets);
  int error = 0;
  PCRE2_SIZE offset = 0;
  Code code(pcre2_compile(unitsOf(syntax), syntax.size(), options | PCRE2_UTF, &error, &offset, context.get()));
  if (!code) throw Error(messageOf(error));
  return code;
}

// What a thread needs for matching.
class Workspace {
 public:
  static Workspace& ofThread() {
    thread_local Workspace workspace;
    return workspace;
  }

  void prepare(std::size_t groupCount, std::size_t subjectSize) {
    if (groupCount >= pairs_) {
      data_.reset(allocated(pcre2_match_data_create(static_cast<std::uint32_t>(groupCount + 1), nullptr)));
      pairs_ = groupCount + 1;
    }
    const std::uint64_t steps = std::min<std::uint64_t>(kMostSteps + kStepsPerByte * subjectSize, UINT32_MAX);
    pcre2_set_match_limit(context_.get(), static_cast<std::uint32_t>(steps));
  }

  int interpret(const pcre2_code* code, std::string_view subject, std::size_t from) {
    return pcre2_match(code, unitsOf(subject), subject.size(), from, PCRE2_NO_UTF_CHECK, data_.get(), context_.get());
  }
  int execute(const pcre2_code* machineCode, std::string_view subject, std::size_t from) {
    return pcre2_jit_match(machineCode, unitsOf(subject), subject.size(), from, 0, data_.get(), context_.get());
  }
  [[nodiscard]] const PCRE2_SIZE* offsets() const { return pcre2_get_ovector_pointer(data_.get()); }

 private:
  Workspace() : context_(allocated(pcre2_match_context_create(nullptr))) {
    pcre2_set_heap_limit(context_.get(), kMostHeapKibibytes);
  }

  std::unique_ptr<pcre2_match_context, Releaser<pcre2_match_context_free>> context_;
  std::unique_ptr<pcre2_match_data, Releaser<pcre2_match_data_free>> data_;
  std::size_t pairs_ = 0;
};

// A compiled pattern, which is interpreted until it has done enough work to be worth machine code.
class Matcher {
 public:
  Matcher(std::string_view syntax, std::uint32_t options) : code_(compile(syntax, options)) {}

  [[nodiscard]] const pcre2_code* code() const { return code_.get(); }

  // PCRE2's result. The two ways count against the limits differently, so a match fails only if both do: the
  // outcome must not depend on how many matches came before.
  int match(Workspace& workspace, std::string_view subject, std::size_t from) const {
    const auto passedLimit = [](int result) { return result < PCRE2_ERROR_NOMATCH; };
    const bool hot = work_.load(std::memory_order_relaxed) >= kWorkBeforeMachineCode ||
                     work_.fetch_add(kWorkPerMatch + subject.size(), std::memory_order_relaxed) + subject.size() >=
                         kWorkBeforeMachineCode;
    if (const pcre2_code* const fast = hot ? machineCode() : nullptr) {
      const int result = workspace.execute(fast, subject, from);
      return passedLimit(result) ? workspace.interpret(code(), subject, from) : result;
    }
    const int result = workspace.interpret(code(), subject, from);
    return passedLimit(result) && machineCode() != nullptr ? workspace.execute(machineCode(), subject, from) : result;
  }

 private:
  // Made from a copy, since other threads may be interpreting the original. Null where PCRE2 has no compiler.
  [[nodiscard]] const pcre2_code* machineCode() const {
    if (const pcre2_code* const ready = ready_.load(std::memory_order_acquire)) return ready;
    std::call_once(once_, [this] {
      machineCode_.reset(pcre2_code_copy(code()));
      if (machineCode_ && pcre2_jit_compile(machineCode_.get(), PCRE2_JIT_COMPLETE) != 0) machineCode_.reset();
      ready_.store(machineCode_.get(), std::memory_order_release);
    });
    return machineCode_.get();
  }

  const Code code_;
  mutable std::atomic<std::size_t> work_{0};
  mutable std::once_flag once_;
  mutable Code machineCode_;
  mutable std::atomic<const pcre2_code*> ready_{nullptr};
};

// The text that `pattern` matches, if it has no special character but in escapes such as `\.`.
std::optional<std::string> literalOf(std::string_view pattern) {
  std::string literal;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const bool escaped = pattern[i] == '\\' && i + 1 < pattern.size();
    if (escaped) ++i;
    if ((kSpecialCharacters.find(pattern[i]) != std::string_view::npos) != escaped) return std::nullopt;
    literal += pattern[i];
  }
  return literal;
}

}  // namespace

struct Regex::Compiled {
  Compiled(std::string_view text, RegexOptions options) : pattern(text) {
    if (!isValidUtf8(text)) throw Error("it is not valid UTF-8");
    if (!options.ignoreCase) literal = literalOf(text);
    if (literal) return;
    const std::string syntax = expr::toPcreSyntax(text, options.ignoreCase);
    const std::uint32_t flags = options.dotMatchesLineBreak ? PCRE2_DOTALL : 0;
    anywhere = std::make_unique<Matcher>(syntax, flags);
    whole = std::make_unique<Matcher>("(?:" + syntax + ")\\z", flags | PCRE2_ANCHORED);
    pcre2_pattern_info(anywhere->code(), PCRE2_INFO_CAPTURECOUNT, &groupCount);
  }

  // The offsets of the groups that PCRE2 has set, two for each; none if there is no match.
  [[nodiscard]] std::span<const PCRE2_SIZE> match(const Matcher& matcher, std::string_view subject,
                                                  std::size_t from) const {
    Workspace& workspace = Workspace::ofThread();
    workspace.prepare(groupCount, subject.size());
    const int result = matcher.match(workspace, subject, from);
    if (result == PCRE2_ERROR_NOMATCH) return {};
    if (result > 0) return {workspace.offsets(), 2 * static_cast<std::size_t>(result)};
    throw Error("the regular expression " + inQuotes(pattern) + " backtracks too much (" + messageOf(result) + ")");
  }

  std::string pattern;
  std::optional<std::string> literal;  // If there is one, there are no matchers.
  std::unique_ptr<const Matcher> anywhere, whole;
  std::uint32_t groupCount = 0;
};

Regex::Regex(std::string_view pattern, RegexOptions options) {
  try {
    compiled_ = std::make_shared<const Compiled>(pattern, options);
  } catch (const Error& error) {
    throw Error("the regular expression " + inQuotes(pattern) + " is invalid: " + error.what());
  }
}

bool Regex::isFoundIn(std::string_view subject) const {
  const Compiled& compiled = *compiled_;
  if (compiled.literal) return subject.find(*compiled.literal) != std::string_view::npos;
  return !compiled.match(*compiled.anywhere, subject, 0).empty();
}

bool Regex::matchesWhole(std::string_view subject) const {
  const Compiled& compiled = *compiled_;
  return compiled.literal ? subject == *compiled.literal : !compiled.match(*compiled.whole, subject, 0).empty();
}

bool Regex::find(std::string_view subject, Groups& groups, std::size_t from) const {
  const Compiled& compiled = *compiled_;
  if (compiled.literal) {
    const std::size_t start = subject.find(*compiled.literal, from);
    if (start != std::string_view::npos) groups.assign(1, subject.substr(start, compiled.literal->size()));
    return start != std::string_view::npos;
  }
  const std::span<const PCRE2_SIZE> offsets = compiled.match(*compiled.anywhere, subject, from);
  if (offsets.empty()) return false;
  groups.resize(compiled.groupCount + 1);
  for (std::size_t group = 0, i = 0; group < groups.size(); ++group, i += 2) {
    if (i < offsets.size() && offsets[i] != PCRE2_UNSET) {
      groups[group] = subject.substr(offsets[i], offsets[i + 1] - offsets[i]);
    } else {
      groups[group].reset();
    }
  }
  return true;
}

std::size_t Regex::groupCount() const { return compiled_->groupCount; }

std::optional<std::size_t> Regex::groupNamed(const std::string& name) const {
  if (!compiled_->anywhere) return std::nullopt;
  const int number =
      pcre2_substring_number_from_name(compiled_->anywhere->code(), reinterpret_cast<PCRE2_SPTR>(name.c_str()));
  return number > 0 ? std::optional<std::size_t>(number) : std::nullopt;
}

std::string Regex::quote(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (kSpecialCharacters.find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace scriptella
