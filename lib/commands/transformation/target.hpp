// The connection that writes a <Transformation>'s target: a row for each execution of its one script.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "commands/transformation/json_layout.hpp"
#include "commands/transformation/plan.hpp"
#include "driver/file/file_connection.hpp"
#include "io/csv/writer.hpp"

namespace scriptella::transformation {

class Target final : public FileConnection {
 public:
  // `plan` must outlive it.
  Target(const ConnectionConfig& config, Plan& plan);

  // Call it before the first row. Throws Error for names that the target cannot hold.
  void start(const std::vector<std::string>& sourceColumns);

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override;
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) override;
  Applied apply(Effects effects, bool recoverable) override;

 private:
  class RowStatement;

  void startCsv(const std::vector<std::string>& names);
  [[nodiscard]] bool endsInMidLine() const;
  void render(const Scope& record, Payload& payload) const;
  void appendRow(Buffer& out, std::span<const Value> cells) const;

  Plan& plan_;
  std::size_t sourceWidth_ = 0;  // The columns that are taken from the source as they are.
  std::optional<CsvWriter> csv_;
  std::string lineEnd_;
  std::optional<JsonLayout> json_;
};

}  // namespace scriptella::transformation
