// What the JSON, CSV and text connections share: `url`, `encoding`, `on_empty`, `flush`, `atomic`, `append`, patterns,
// `rejects`, `max_rejects`, `partitioned`, publishing and dry runs.
//
// A driver adds `prepareScript` and `prepareQuery`. Each of its statements renders one record, line end included, as
// UTF-8 into Payload::bytes, and checks it with Encoding::checkWritable. Its queries read `inputs()`.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "driver/connection.hpp"
#include "driver/file/file_inputs.hpp"
#include "io/output.hpp"

namespace scriptella {

class Rejects;

// A record that could not be read.
struct UnreadableRecord {
  const OpenFile& file;
  std::uint64_t line;      // The true line of the file where it starts (see Input::linesBefore).
  std::string_view cause;  // Without the file's name.
  std::string_view text;   // As it was read, without its line end.
};

class FileConnection : public CompiledConnection {
 public:
  ~FileConnection() override;

  // Writes each effect's bytes as one record.
  Applied apply(Effects effects, bool recoverable) override;
  [[nodiscard]] Batching batching() const override { return {Batching::Mode::Append}; }
  void expectOutput() override;
  void prepareCommit() override;
  void commit() override;
  void rollback() override;

  // Empty for standard input and output.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  [[nodiscard]] const Encoding& encoding() const noexcept { return encoding_; }

  // Starts a run of a query: expands a pattern, takes this partition's share, and sees what the job has written so far.
  // `cut` is Lines for JSON Lines. With `wholeInput`, partitions are ignored, as a first pass for the columns needs.
  // Throws Error for a pattern without a match, and for a second run on standard input.
  [[nodiscard]] FileInputs inputs(FileInputs::Cut cut = FileInputs::Cut::Records, bool wholeInput = false);

  [[nodiscard]] bool hasRejects() const noexcept { return rejects_ != nullptr; }
  // From Block::reportFault, if `hasRejects`: sets the record aside, unless an earlier run has.
  // Throws Error for one more than `max_rejects`.
  void reject(const UnreadableRecord& record);

 protected:
  // Reads the shared properties and touches no file.
  explicit FileConnection(const ConnectionConfig& config);

  // Call it before the first record. By default there is nothing around records.
  void setFraming(Framing framing) { framing_ = std::move(framing); }
  // For a driver that renders records itself.
  [[nodiscard]] Output& output() { return output_ ? *output_ : openOutput(); }
  [[nodiscard]] bool hasWritten() const noexcept { return output_ != nullptr; }
  // Undoes `expectOutput`.
  void forgetExpectedOutput() noexcept { outputExpected_ = false; }

 private:
  enum class OnEmpty { Write, Keep, Fail };

  static OnEmpty onEmptyOf(const ConnectionConfig& config);
  Output& openOutput();
  void checkOwnFile(std::string_view property, const std::string& path) const;
  [[nodiscard]] std::vector<InputFile> matches() const;

  const ConnectionConfig& config_;
  const std::string path_;
  const Encoding encoding_;
  const OnEmpty onEmpty_;
  const bool flush_, inPlace_, append_, partitioned_;
  Framing framing_;
  bool outputExpected_ = false;
  std::unique_ptr<Output> output_;
  std::unique_ptr<Rejects> rejects_;
};

}  // namespace scriptella
