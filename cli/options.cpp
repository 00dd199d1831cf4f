// Every command and option, with its help and its effect.
#include "options.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace scriptella::cli {
namespace {

using Line = CommandLine&;
using Text = const std::string&;
using Takes = Option::Takes;

constexpr std::uint64_t kNanosPerSecond = 1'000'000'000;

std::optional<std::uint64_t> positiveNumber(std::string_view digits) {
  std::uint64_t number = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number);
  if (error != std::errc() || stop != end || number == 0) return std::nullopt;
  return number;
}

void setProgress(Line line, Text value) {
  const std::string interval = value.empty() ? "30s" : value;
  const std::uint64_t unit = interval.back() == 'm' ? 60 * kNanosPerSecond : kNanosPerSecond;
  const std::optional<std::uint64_t> count = positiveNumber(std::string_view(interval).substr(0, interval.size() - 1));
  if (!count || (interval.back() != 's' && interval.back() != 'm') ||
      *count > std::numeric_limits<std::int64_t>::max() / unit) {
    throw UsageError("--progress takes a positive whole number and s or m, such as --progress=10s");
  }
  line.progressNanos = *count * unit;
}

void setMaxFields(Line line, Text value) {
  line.flatten.maxFields = positiveNumber(value);
  if (!line.flatten.maxFields) throw UsageError("--max-fields takes a positive whole number");
}

void addKeys(Line line, Text names) {
  for (std::size_t start = 0; start <= names.size();) {
    const std::size_t end = std::min(names.find(',', start), names.size());
    line.copy.key.push_back(names.substr(start, end - start));
    start = end + 1;
  }
}

constexpr std::optional<Command> kAny;
constexpr Command kSql = Command::ExecuteSql, kFlatten = Command::Flatten, kCopy = Command::Copy;

// clang-format off
constexpr std::array kOptions{
    Option{"--help", "", "show this help", [](Line l, Text) { l.help = true; }, kAny, Takes::Nothing, "-h", "-help"},
    Option{"--version", "", "show the version",
           [](Line l, Text) { l.version = true; }, kAny, Takes::Nothing, "-v", "-version"},
    Option{"--quiet", "", "print only warnings and errors",
           [](Line l, Text) { l.quiet = true; l.debug = false; }, kAny, Takes::Nothing, "-q", "-quiet"},
    Option{"--debug", "", "also print each element and statement as it runs",
           [](Line l, Text) { l.debug = true; l.quiet = false; }, kAny, Takes::Nothing, "-d", "-debug"},
    Option{"--dry-run", "", "run on the real inputs and databases, and keep nothing",
           [](Line l, Text) { l.dryRun = true; }},
    Option{"--progress", "Ns|Nm", "print a progress line at this interval (default 30s)",
           setProgress, kAny, Takes::OptionalValue},
    Option{"--report", "FILE", "write the execution report, as JSON",
           [](Line l, Text v) { l.report = v; }, kAny, Takes::AttachedValue},
    Option{"--no-stat", "", "collect and print no statistics",
           [](Line l, Text) { l.noStatistics = true; }, kAny, Takes::Nothing, "", "-nostat"},
    Option{"--no-jmx", "", "accepted for Java Scriptella's sake; does nothing",
           [](Line, Text) {}, kAny, Takes::Nothing, "", "-nojmx"},

    Option{"--check", "", "load the jobs without running them", [](Line l, Text) { l.check = true; }, Command::Jobs},
    Option{"--template", "", "write a starter job, etl.xml and etl.properties",
           [](Line l, Text) { l.writeTemplate = true; }, Command::Jobs, Takes::Nothing, "-t", "-template"},

    Option{"--url", "URL", "the database (required)", [](Line l, Text v) { l.executeSql.url = v; }, kSql},
    Option{"--user", "NAME", "the user", [](Line l, Text v) { l.executeSql.user = v; }, kSql},
    Option{"--password", "TEXT", "the password; '${env.NAME}' keeps it off the command line",
           [](Line l, Text v) { l.executeSql.password = v; }, kSql},
    Option{"--driver", "NAME", "sqlite or postgresql; by default from the URL",
           [](Line l, Text v) { l.executeSql.driver = v; }, kSql},
    Option{"--no-substitution", "", "leave every $ and ? in the file alone",
           [](Line l, Text) { l.executeSql.substitution = false; }, kSql},

    Option{"--path", "PATH", "the array that holds the records, such as result.items",
           [](Line l, Text v) { l.flatten.path = v; }, kFlatten},
    Option{"--format", "json|jsonl", "the input's format; by default from its name",
           [](Line l, Text v) { l.flatten.format = v; }, kFlatten},
    Option{"--delim", "C", "the character between values (default a comma; \\t is a tab)",
           [](Line l, Text v) { l.flatten.delimiter = v; }, kFlatten},
    Option{"--separator", "S", "the text between the parts of a name (default a dot)",
           [](Line l, Text v) { l.flatten.separator = v; }, kFlatten},
    Option{"--max-fields", "N", "the most columns (default 100000)", setMaxFields, kFlatten},

    Option{"--table", "NAME", "the table or collection; by default the source file's name",
           [](Line l, Text v) { l.copy.table = v; }, kCopy},
    Option{"--query", "TEXT", "what to read: SQL, a JSON path or a MongoDB filter",
           [](Line l, Text v) { l.copy.query = v; }, kCopy},
    Option{"--append", "", "add the rows to a table that exists", [](Line l, Text) { l.copy.append = true; }, kCopy},
    Option{"--replace", "", "drop a table that exists and make it anew",
           [](Line l, Text) { l.copy.replace = true; }, kCopy},
    Option{"--key", "A[,B]", "insert and update by these columns", addKeys, kCopy},
    Option{"--flatten", "", "make a column of each nested field of a JSON source",
           [](Line l, Text) { l.copy.flatten = true; }, kCopy},
    Option{"--from", "FORMAT", "the format of standard input: json, jsonl (default), csv or tsv",
           [](Line l, Text v) { l.copy.from = v; }, kCopy},
    Option{"--to", "FORMAT", "the format of standard output, likewise", [](Line l, Text v) { l.copy.to = v; }, kCopy},
    Option{"--in", "NAME=VALUE", "a connection property of the source",
           [](Line l, Text v) { addProperty(l.copy.in, "--in", v); }, kCopy},
    Option{"--out", "NAME=VALUE", "a connection property of the target",
           [](Line l, Text v) { addProperty(l.copy.out, "--out", v); }, kCopy},
    Option{"--print-job", "", "write the job to standard output and copy nothing",
           [](Line l, Text) { l.printJob = true; }, kCopy},
};
// clang-format on

struct CommandHelp {
  Command command;
  std::string_view word, usage, about;
};

constexpr std::array<CommandHelp, 4> kCommands{{
    {Command::Jobs, "", "[OPTION]... [JOB]...",
     "Runs each JOB in turn: by default etl.xml. A name without a dot may leave out .etl.xml."},
    {kCopy, "copy", "[OPTION]... SOURCE TARGET",
     "Copies records between JSON, JSON Lines, CSV, TSV, SQLite, PostgreSQL and MongoDB. An end is a path\n"
     "(.json .jsonl .ndjson .csv .tsv, perhaps with .gz or .zst; .db .sqlite .sqlite3), a URL, or -."},
    {kFlatten, "flatten", "[OPTION]... IN [OUT.csv]",
     "Turns nested JSON into a CSV table. IN may be -; without OUT.csv the table goes to standard output."},
    {kSql, "execute-sql", "--url URL [OPTION]... FILE",
     "Runs one SQL file in one transaction. -D values serve its $name and ?name."},
}};

std::string helpLine(std::string spelling, std::string_view help) {
  constexpr std::size_t kSpellingWidth = 25;
  spelling.resize(std::max(spelling.size() + 1, kSpellingWidth), ' ');
  return "  " + spelling + std::string(help) + "\n";
}

std::string optionsHelp(std::optional<Command> only) {
  std::string text;
  for (const Option& option : kOptions) {
    if (option.only != only) continue;
    std::string spelling = option.shortName.empty() ? "    " : std::string(option.shortName) + ", ";
    spelling += option.name;
    if (option.takes == Takes::OptionalValue) {
      spelling += "[=" + std::string(option.valueName) + "]";
    } else if (option.takes != Takes::Nothing) {
      spelling += "=" + std::string(option.valueName);
    }
    text += helpLine(spelling, option.help);
  }
  return text;
}

}  // namespace

std::span<const Option> allOptions() { return kOptions; }

std::string_view wordOf(Command command) {
  for (const CommandHelp& each : kCommands) {
    if (each.command == command) return each.word;
  }
  return {};
}

std::optional<Command> commandNamed(std::string_view word) {
  for (const CommandHelp& each : kCommands) {
    if (!word.empty() && each.word == word) return each.command;
  }
  return std::nullopt;
}

std::string helpFor(Command command) {
  std::string text;
  for (const CommandHelp& each : kCommands) {
    if (command != Command::Jobs && command != each.command) continue;
    text += "Usage: scriptella " + std::string(each.word) + (each.word.empty() ? "" : " ") + std::string(each.usage);
    text += "\n" + std::string(each.about) + "\n" + optionsHelp(each.command) + "\n";
  }
  return text + "General options:\n" + helpLine("-Dname=value", "set a property, which wins over the job's own") +
         optionsHelp(kAny) +
         "\nExit status: 0 success, 1 failure, 2 missing file, 3 bad command line, 130 or 143 cancelled.\n";
}

void addProperty(Properties& properties, std::string_view option, std::string_view assignment) {
  const std::size_t equals = std::min(assignment.find('='), assignment.size());
  if (equals == 0) throw UsageError(std::string(option) + " needs a name: NAME=VALUE");
  properties[std::string(assignment.substr(0, equals))] = assignment.substr(std::min(equals + 1, assignment.size()));
}

}  // namespace scriptella::cli
