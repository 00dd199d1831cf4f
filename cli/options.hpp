// The one table of commands and options, from which both parsing and `--help` work.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "command_line.hpp"

namespace scriptella::cli {

struct Option {
  enum class Takes {
    Nothing,
    Value,          // `--name=VALUE` or `--name VALUE`.
    AttachedValue,  // Only `--name=VALUE`.
    OptionalValue,  // `--name` or `--name=VALUE`.
  };

  std::string_view name;
  std::string_view valueName;
  std::string_view help;
  // Throws UsageError for a bad value. An optional value that was left out is empty.
  void (*apply)(CommandLine&, const std::string& value);
  std::optional<Command> only{};
  Takes takes = valueName.empty() ? Takes::Nothing : Takes::Value;
  std::string_view shortName{}, javaName{};
};

std::span<const Option> allOptions();

// The command's word; empty for jobs.
std::string_view wordOf(Command command);
std::optional<Command> commandNamed(std::string_view word);

std::string helpFor(Command command);

// `NAME=VALUE`, split at the first `=`, into `properties`. `option` is for the message.
void addProperty(Properties& properties, std::string_view option, std::string_view assignment);

}  // namespace scriptella::cli
