// Parses the command line. Java Scriptella's spellings (`-quiet`, `-Dname`) and its refusal of abbreviations are
// beyond getopt and the usual libraries.
#include "command_line.hpp"

#include <algorithm>

#include "options.hpp"

namespace scriptella::cli {
namespace {

const Option& optionNamed(std::string_view name) {
  const std::span<const Option> options = allOptions();
  for (const Option& option : options) {
    if (name == option.name || name == option.shortName || name == option.javaName) return option;
  }
  const auto longer =
      std::find_if(options.begin(), options.end(), [&](const Option& each) { return each.name.starts_with(name); });
  throw UsageError("unknown option " + std::string(name) +
                   (longer == options.end() ? "" : "; did you mean " + std::string(longer->name) + "?"));
}

// Takes the option at the front of `rest`, and its value.
const Option& takeOption(std::span<const char* const>& rest, CommandLine& line) {
  using Takes = Option::Takes;
  const std::string_view word = rest.front();
  rest = rest.subspan(1);
  const std::size_t equals = word.find('=');
  const Option& option = optionNamed(word.substr(0, equals));
  const std::string name(option.name);
  std::optional<std::string> value;
  if (equals != std::string_view::npos) {
    if (option.takes == Takes::Nothing) throw UsageError(name + " takes no value");
    value = word.substr(equals + 1);
  } else if (option.takes == Takes::Value && !rest.empty() && !std::string_view(rest.front()).starts_with("--")) {
    value = rest.front();
    rest = rest.subspan(1);
  }
  const bool mayLackValue = option.takes == Takes::Nothing || option.takes == Takes::OptionalValue;
  const bool mayBeEmpty = name == "--password" || name == "--user";
  if (value ? value->empty() && !mayBeEmpty : !mayLackValue) {
    throw UsageError(name + " needs a value: " + name + "=" + std::string(option.valueName));
  }
  option.apply(line, value.value_or(""));
  return option;
}

void checkBelongs(const Option& option, Command command) {
  if (!option.only || option.only == command) return;
  const std::string name(option.name);
  if (command != Command::Jobs) throw UsageError(name + " does not go with " + std::string(wordOf(command)));
  throw UsageError(name + " is an option of 'scriptella " + std::string(wordOf(*option.only)) + "'");
}

void checkCombinations(const CommandLine& line) {
  const auto exclude = [](bool both, const std::string& one, const std::string& other) {
    if (both) throw UsageError(one + " does not go with " + other);
  };
  const std::string instead = line.check ? "--check" : "--template";
  const bool runsNothing = line.check || line.writeTemplate;
  exclude(line.check && line.writeTemplate, "--check", "--template");
  exclude(line.dryRun && line.writeTemplate, "--dry-run", "--template");
  exclude(line.progressNanos && runsNothing, "--progress", instead);
  exclude(!line.report.empty() && runsNothing, "--report", instead);
  exclude(!line.report.empty() && line.command == Command::Jobs && line.operands.size() > 1, "--report",
          "several jobs");
}

void assignOperands(CommandLine& line) {
  const std::vector<std::string>& operands = line.operands;
  if (line.command == Command::ExecuteSql) {
    if (operands.size() != 1) throw UsageError("execute-sql takes one FILE");
    line.executeSql.file = operands[0];
  } else if (line.command == Command::Flatten) {
    if (operands.empty() || operands.size() > 2) throw UsageError("flatten takes IN and perhaps OUT.csv");
    line.flatten.input = operands[0];
    if (operands.size() == 2 && operands[1] != "-") line.flatten.output = operands[1];
  } else if (line.command == Command::Copy) {
    if (operands.size() != 2) {
      throw UsageError(std::string("copy takes SOURCE and TARGET") +
                       (operands.size() > 2 ? "; put a pattern in quotes, so that the shell leaves it alone" : ""));
    }
    line.copy.source = operands[0];
    line.copy.target = operands[1];
  }
}

}  // namespace

CommandLine parseCommandLine(std::span<const char* const> arguments) {
  CommandLine line;
  std::vector<const Option*> given;
  bool optionsEnded = false;
  while (!arguments.empty()) {
    const std::string_view word = arguments.front();
    const bool isOption = !optionsEnded && word.size() > 1 && word.front() == '-';
    if (isOption && word != "--" && !word.starts_with("-D")) {
      given.push_back(&takeOption(arguments, line));
      continue;
    }
    arguments = arguments.subspan(1);
    const bool mayBeCommand = !optionsEnded && line.command == Command::Jobs && line.operands.empty();
    if (isOption && word == "--") {
      optionsEnded = true;
    } else if (isOption) {
      addProperty(line.properties, "-D", word.substr(2));
    } else if (const std::optional<Command> command = commandNamed(word); command && mayBeCommand) {
      line.command = *command;
    } else {
      line.operands.emplace_back(word);
    }
  }
  if (line.help || line.version) return line;
  for (const Option* const option : given) checkBelongs(*option, line.command);
  checkCombinations(line);
  assignOperands(line);
  return line;
}

}  // namespace scriptella::cli
