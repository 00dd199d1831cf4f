#include "expr/call_nodes.hpp"

#include <algorithm>
#include <array>

#include "expr/builtins.hpp"
#include "expr/members.hpp"
#include "expr/operator_nodes.hpp"
#include "expr/regex.hpp"
#include "expr/scratch.hpp"
#include "value/ascii.hpp"
#include "value/date_pattern.hpp"
#include "value/errors.hpp"
#include "value/storage.hpp"
#include "value/text.hpp"

namespace scriptella::expr {
namespace {

constexpr char kOptionalMark = '|';

std::size_t fewestArguments(const Builtin& builtin) {
  return std::min(builtin.signature.find(kOptionalMark), builtin.signature.size());
}

char parameterAt(const Builtin& builtin, std::size_t index) {
  return builtin.signature[index < fewestArguments(builtin) ? index : index + 1];
}

bool takes(const Builtin& builtin, std::size_t count) {
  const std::size_t fewest = fewestArguments(builtin);
  return count == fewest || (count > fewest && count < builtin.signature.size());
}

const Builtin* findBuiltin(std::span<const Builtin> table, std::string_view name, std::size_t argumentCount) {
  for (const Builtin& builtin : table) {
    if (builtin.name == name && takes(builtin, argumentCount)) return &builtin;
  }
  return nullptr;
}

void addNames(std::vector<std::string_view>& names, std::span<const Builtin> table) {
  for (const Builtin& builtin : table) names.push_back(builtin.name);
}

bool isAmong(std::string_view name, const std::vector<std::string_view>& names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string wrongCount(std::string_view name, std::size_t count) {
  return std::string(name) + "() does not take " + std::to_string(count) + (count == 1 ? " argument" : " arguments");
}

void noteEffect(const Builtin& builtin, Traits& traits) {
  traits.mutates |= builtin.effect == Builtin::Effect::ChangesReceiver;
  traits.readsClock |= builtin.effect == Builtin::Effect::ReadsClock;
}

[[noreturn]] void throwWrongArgument(const Value& value, std::string_view wanted) {
  throw Error("an argument must be " + std::string(wanted) + ", not " + describe(value));
}

// Makes `value` what the signature's letter asks for.
void convertArgument(char parameter, Value& value, const TimeZone& zone) {
  if (parameter == 's' || parameter == 'r' || parameter == 'p' || (parameter == 'S' && !value.isNull())) {
    if (value.isNumber()) value = Value::text(textOf(value, zone));
    if (!value.isText()) throwWrongArgument(value, "a string");
  } else if (parameter == 'i' && value.kind() != Kind::Integer) {
    const std::optional<std::int64_t> integer = integerIn(value);
    if (!integer) throwWrongArgument(value, "an integer");
    value = Value::integer(*integer);
  } else if (parameter == 'n') {
    value = requireNumber(value, true);
  } else if (parameter == 'd' && !value.isDate()) {
    throwWrongArgument(value, "a date");
  } else if (parameter == 'l' && !value.isList()) {
    throwWrongArgument(value, "a list");
  } else if (parameter == 'm' && !value.isMap()) {
    throwWrongArgument(value, "a map");
  } else if (parameter == 'x' && value.isNull()) {
    throwWrongArgument(value, "a value");
  }
}

// A built-in at one place in an expression, with its pattern compiled if that is a literal.
class CallSite {
 public:
  CallSite(const Builtin& builtin, const Nodes& arguments) : builtin_(builtin) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      parameters_[i] = parameterAt(builtin, i);
      takesAnyValues_ &= parameters_[i] == 'v';
      const Value* const constant = arguments[i]->constant();
      if (constant != nullptr && constant->isText()) precompile(parameters_[i], constant->chars());
    }
  }

  Value call(const Value& self, const Nodes& arguments, Frame& frame) const {
    const std::size_t count = arguments.size();
    const auto argument = [&](std::size_t i) { return i < count ? arguments[i]->evaluate(frame) : Value(); };
    std::array<Value, kMostArguments> values{argument(0), argument(1), argument(2)};
    if (frame.mutates && builtin_.effect != Builtin::Effect::None) shareWhatIsStored(self, values);
    try {
      if (takesAnyValues_) return builtin_.call({self, std::span(values.data(), count), frame.scope.zone()});
      return invoke(self, std::span(values.data(), count), frame.scope.zone());
    } catch (Error& error) {
      error.diagnostic().message.insert(0, std::string(builtin_.name) + ": ");
      throw;
    }
  }

 private:
  [[gnu::noinline]] void shareWhatIsStored(const Value& self, std::span<const Value> values) const {
    if (builtin_.effect == Builtin::Effect::CollectsItems) detail::Storage::share(self);
    for (const Value& value : values) detail::Storage::share(value);
  }

  void precompile(char parameter, std::string_view pattern) {
    try {
      if (parameter == 'r') regex_ = std::make_unique<Regex>(pattern);
      if (parameter == 'p') datePattern_ = std::make_unique<DatePattern>(pattern);
    } catch (const Error&) {
      // `invoke` meets the same error, if the call is ever made.
    }
  }

  [[nodiscard, gnu::noinline]] Value invoke(const Value& self, std::span<Value> values, const TimeZone& zone) const {
    Invocation invocation{self, values, zone, regex_.get(), datePattern_.get()};
    for (std::size_t i = 0; i < values.size(); ++i) {
      convertArgument(parameters_[i], values[i], zone);
      if (parameters_[i] == 'r' && !regex_) invocation.regex = &cachedPattern<Regex>(values[i].chars());
      if (parameters_[i] == 'p' && !datePattern_) {
        invocation.datePattern = &cachedPattern<DatePattern>(values[i].chars());
      }
    }
    return builtin_.call(invocation);
  }

  const Builtin& builtin_;
  std::array<char, kMostArguments> parameters_{};
  bool takesAnyValues_ = true;
  std::unique_ptr<const Regex> regex_;
  std::unique_ptr<const DatePattern> datePattern_;
};

Receiver receiverOf(const Value& value) {
  if (value.isText()) return Receiver::String;
  if (value.isNumber()) return Receiver::Number;
  if (value.isContainer()) return value.isList() ? Receiver::List : Receiver::Map;
  if (value.isDate()) return Receiver::Date;
  return value.kind() == Kind::Boolean ? Receiver::Boolean : Receiver::Any;
}

// The method is resolved for every kind of receiver in advance, so a call only picks by kind.
class MethodCall final : public Node {
 public:
  MethodCall(NodePtr receiver, std::string_view name, Nodes arguments, Traits& traits)
      : receiver_(std::move(receiver)), name_(name), arguments_(std::move(arguments)) {
    const Builtin* const common = findBuiltin(methodsOf(Receiver::Any), name, arguments_.size());
    bool changesReceiver = false;
    for (std::size_t kind = 0; kind < kReceiverCount; ++kind) {
      const Builtin* const own = findBuiltin(methodsOf(static_cast<Receiver>(kind)), name, arguments_.size());
      const Builtin* const method = own != nullptr ? own : common;
      if (method == nullptr) continue;
      sites_[kind].emplace(*method, arguments_);
      noteEffect(*method, traits);
      changesReceiver |= method->effect == Builtin::Effect::ChangesReceiver;
      exists_ = true;
    }
    const Value* const key = name == "get" && arguments_.size() == 1 ? arguments_.front()->constant() : nullptr;
    if (key != nullptr && key->isText()) gottenKey_.emplace(key->chars());
    if (!changesReceiver) constantReceiver_ = receiver_->constant();
  }

  Value evaluate(Frame& frame) const override {
    NameUse* const undefinedBefore = std::exchange(frame.lastUndefined, nullptr);
    const Value self = constantReceiver_ != nullptr ? constantReceiver_->borrowed() : receiver_->evaluate(frame);
    if (frame.lastUndefined == nullptr) {
      frame.lastUndefined = undefinedBefore;
    } else if (receiver_->isName()) {
      throwUndefined(*frame.lastUndefined);
    }
    if (gottenKey_ && self.isMap()) {
      const Value* const found = self.find(*gottenKey_);
      return found != nullptr ? *found : Value();
    }
    if (self.isNull() && exists_) return {};
    const std::optional<CallSite>& site = sites_[static_cast<std::size_t>(receiverOf(self))];
    return site ? site->call(self, arguments_, frame) : callUnlisted(self);
  }

 private:
  [[noreturn, gnu::noinline]] void throwUndefined(const NameUse& use) const {
    throw Error("the variable " + inQuotes(use.name) + " is undefined, so it has no method " + name_ + "()");
  }

  // Java's jobs read a handler's error through getters too.
  [[nodiscard, gnu::noinline]] Value callUnlisted(const Value& self) const {
    if (self.form() == Form::ErrorText && arguments_.empty() && !memberOfGetter(name_).empty()) {
      return errorMember(self, memberOfGetter(name_));
    }
    std::vector<std::string_view> names;
    for (std::size_t kind = 0; kind < kReceiverCount; ++kind) {
      const auto receiver = static_cast<Receiver>(kind);
      if (self.isNull() || receiver == receiverOf(self) || receiver == Receiver::Any) {
        addNames(names, methodsOf(receiver));
      }
    }
    if (isAmong(name_, names)) throw Error(wrongCount(name_, arguments_.size()));
    throw Error(describe(self) + " has no method " + name_ + "()" + adviceFor(self, names));
  }

  [[nodiscard]] std::string adviceFor(const Value& self, const std::vector<std::string_view>& names) const {
    const auto existsFor = [&](Receiver receiver) { return sites_[static_cast<std::size_t>(receiver)].has_value(); };
    if (self.isText() && existsFor(Receiver::Number)) return "; make it a number with text:toDecimal()";
    if (self.isText() && existsFor(Receiver::Date)) return "; make it a date with date:parse()";
    if (!self.isContainer() && existsFor(Receiver::String)) return "; make it a string with toString()";
    return didYouMean(name_, names);
  }

  const NodePtr receiver_;
  const std::string name_;
  const Nodes arguments_;
  std::array<std::optional<CallSite>, kReceiverCount> sites_;
  const Value* constantReceiver_ = nullptr;
  std::optional<Key> gottenKey_;  // Of `get('key')`.
  bool exists_ = false;
};

class FunctionCall final : public Node {
 public:
  FunctionCall(const Builtin& function, Nodes arguments)
      : arguments_(std::move(arguments)), site_(function, arguments_) {}
  Value evaluate(Frame& frame) const override { return site_.call(Value(), arguments_, frame); }

 private:
  const Nodes arguments_;
  const CallSite site_;
};

class HostCall final : public Node {
 public:
  HostCall(HostFunctions::value_type function, Nodes arguments)
      : function_(std::move(function)), arguments_(std::move(arguments)) {}

  Value evaluate(Frame& frame) const override {
    std::vector<Value> values;
    values.reserve(arguments_.size());
    for (const NodePtr& argument : arguments_) values.push_back(argument->evaluate(frame));
    try {
      return function_.second(values).owned();
    } catch (...) {
      const Error cause = currentError();
      Error error(cause.diagnostic());
      error.diagnostic().message.insert(0, function_.first + ": ");
      if (cause.isFatal()) error.markFatal();
      throw Error(error);
    }
  }

 private:
  const HostFunctions::value_type function_;
  const Nodes arguments_;
};

NodePtr callBuiltin(std::span<const Builtin> table, std::string_view name, Nodes arguments, Traits& traits) {
  const Builtin* const function = findBuiltin(table, name, arguments.size());
  if (function == nullptr) return makeFailure(wrongCount(name, arguments.size()));
  noteEffect(*function, traits);
  return std::make_unique<FunctionCall>(*function, std::move(arguments));
}

}  // namespace

NeedsJvm::NeedsJvm(std::string_view what, std::string_view instead)
    : Error(std::string(what) + " needs a JVM; " + std::string(instead)) {}

NodePtr makeMethodCall(NodePtr receiver, std::string_view name, Nodes arguments, Traits& traits) {
  if (name == "getClass") throw NeedsJvm("getClass()", "test the value itself, or use a host function");
  return std::make_unique<MethodCall>(std::move(receiver), name, std::move(arguments), traits);
}

NodePtr makeFunctionCall(std::string_view name, Nodes arguments, const HostFunctions& hostFunctions, Traits& traits) {
  if (name.starts_with("class:")) throw NeedsJvm(name, "use a built-in method, or register a host function");
  if (const auto host = hostFunctions.find(name); host != hostFunctions.end()) {
    traits.callsHost = true;
    return std::make_unique<HostCall>(*host, std::move(arguments));
  }
  std::vector<std::string_view> names;
  addNames(names, builtInFunctions());
  if (isAmong(name, names)) return callBuiltin(builtInFunctions(), name, std::move(arguments), traits);

  for (const auto& host : hostFunctions) names.push_back(host.first);
  const auto lacksNamespace = std::find_if(names.begin(), names.end(), [&](std::string_view known) {
    return equalsIgnoringCase(known.substr(known.find(':') + 1), name);
  });
  const std::string advice =
      lacksNamespace != names.end() ? "; did you mean " + inQuotes(*lacksNamespace) + "?" : didYouMean(name, names);
  return makeFailure("there is no function " + inQuotes(name) + advice);
}

NodePtr makeConstruction(Nodes arguments, Traits& traits) {
  std::vector<std::string_view> classes;
  addNames(classes, constructors());
  const Value* const name = arguments.empty() ? nullptr : arguments.front()->constant();
  if (name == nullptr || !name->isText()) throw NeedsJvm("new() of a computed class", "name it in a string literal");
  const std::string className(name->chars());
  if (!isAmong(className, classes)) {
    std::string known;
    for (const std::string_view each : classes) known.append(known.empty() ? "" : ", ").append(each);
    throw NeedsJvm("the class " + inQuotes(className), "use a host function, or one of " + known);
  }
  arguments.erase(arguments.begin());
  return callBuiltin(constructors(), className, std::move(arguments), traits);
}

}  // namespace scriptella::expr
