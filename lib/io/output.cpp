// Frames and encodes records, and keeps the run's list of open outputs.
#include "io/output.hpp"

#include <unistd.h>

#include <optional>

#include "io/byte_source.hpp"
#include "io/converter.hpp"
#include "io/decoding.hpp"
#include "io/files.hpp"
#include "io/open_outputs.hpp"
#include "io/path.hpp"
#include "io/sink.hpp"

namespace scriptella {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

struct Output::State {
  State(const std::string& outputPath, OutputOptions outputOptions, OpenOutputs& openOutputs)
      : path(outputPath),
        options(std::move(outputOptions)),
        open(openOutputs),
        isStandardOutput(path.empty() || descriptorNamed(path) == STDOUT_FILENO) {}

  [[nodiscard]] std::string label() const { return isStandardOutput ? "standard output" : path; }

  // Runs `work`, and names the file in what it throws.
  template <typename Work>
  auto writing(const Work& work) {
    try {
      return work();
    } catch (const std::system_error& cause) {
      Error error = writeError(label(), cause.code().message());
      if (isStandardOutput && cause.code() == std::errc::broken_pipe) {
        error.diagnostic().types.emplace_back("scriptella.io.ClosedOutputException");
      }
      throw Error(error);
    }
  }

  void openSink() {
    if (isStandardOutput) {
      if (!open.standardOutput) {
        open.standardOutput =
            std::make_shared<Sink>(std::make_unique<Destination>(STDOUT_FILENO), Compression::None, open.waiter);
      }
      sink = open.standardOutput;
      return;
    }
    key = realPath(path);
    if (open.writing.contains(key)) {
      throw writeError(path, "another connection is writing it, and one would overwrite the other");
    }
    const Destination::Options how{options.inPlace, options.append, open.dryRun};
    sink =
        std::make_shared<Sink>(std::make_unique<Destination>(path, how, open.waiter), compressionOf(path), open.waiter);
    continuesContent = options.append && sink->destination().file().size() > 0;
  }

  void openConverter() {
    if (options.encoding.isUtf8()) return;
    const std::string name = withByteOrder(options.encoding);
    converter = Converter::fromUtf8(name);
    if (name != options.encoding.name()) mark = kByteOrderMark;
  }

  void encode(std::string_view text, Buffer& out) {
    if (!converter) return out.append(text);
    if (converter->convert(text, out) != Converter::Stop::End) {
      throw writeError(label(), "the text holds a character that the encoding " + options.encoding.name() + " lacks");
    }
    converter->finish(out);
  }

  void encodeStart(std::string_view opening, Buffer& out) {
    if (continuesContent) return;
    encode(mark, out);
    encode(opening, out);
  }

  void encodeEnd(Buffer& out) {
    if (ended) return;
    if (hasRecords) return encode(options.framing.closing, out);
    if (!options.framing.whenEmpty.empty()) encodeStart(options.framing.whenEmpty, out);
  }

  void end() {
    encodeEnd(sink->buffer());
    ended = true;
  }

  const std::string path;
  const OutputOptions options;
  OpenOutputs& open;
  const bool isStandardOutput;
  std::string key;  // In OpenOutputs::writing.
  std::shared_ptr<Sink> sink;
  std::optional<Converter> converter;
  std::string_view mark;
  bool continuesContent = false, hasRecords = false, ended = false;
};

Output::Output(const std::string& path, OutputOptions options, Files& files)
    : state_(std::make_unique<State>(path, std::move(options), files.outputs())) {
  State& state = *state_;
  state.writing([&] {
    state.openConverter();
    state.openSink();
  });
  const Destination& destination = state.sink->destination();
  state.open.inPlace.reserve(state.open.inPlace.size() + 1);
  if (!destination.isStream()) state.open.writing.emplace(state.key, this);
  if (destination.isInPlace()) state.open.inPlace.push_back(this);
}

Output::~Output() {
  OpenOutputs& open = state_->open;
  std::erase_if(open.writing, [this](const auto& entry) { return entry.second == this; });
  if (std::erase(open.inPlace, this) == 0) return;
  try {
    flushIfIdle();
  } catch (...) {
    // Only an output that was not published has anything left, so the job is failing with an error of its own.
  }
}

void Output::write(std::string_view record) {
  State& state = *state_;
  Buffer& buffer = state.sink->buffer();
  if (std::exchange(state.hasRecords, true)) {
    if (!state.options.framing.separator.empty()) state.encode(state.options.framing.separator, buffer);
  } else {
    state.encodeStart(state.options.framing.opening, buffer);
  }
  state.encode(record, buffer);
  state.writing([&] { state.sink->spillIfFull(); });
}

void Output::flush() {
  state_->writing([&] { state_->sink->flush(); });
}

void Output::flushIfIdle() {
  if (!state_->sink->isBusy()) flush();
}

void Output::finish() {
  State& state = *state_;
  if (state.ended) return;
  // What is written in place must not look complete before the job has succeeded.
  if (!state.sink->destination().isInPlace()) state.end();
  state.writing([&] { state.sink->sync(); });
}

void Output::publish() {
  State& state = *state_;
  finish();
  state.end();
  flush();
  state.writing([&] { state.sink->destination().publish(); });
  if (state.open.writing.erase(state.key) > 0 && state.open.dryRun) state.open.rehearsed[state.key] = snapshot();
}

std::shared_ptr<const Snapshot> Output::snapshot() {
  State& state = *state_;
  flush();
  Buffer tail;
  state.encodeEnd(tail);
  if (const auto compressor = tail.empty() ? nullptr : Compressor::make(compressionOf(state.path))) {
    Buffer packed;
    compressor->compress(tail.view(), true, packed);
    tail.swap(packed);
  }
  return state.writing([&] {
    Descriptor file = state.sink->destination().openForReading();
    const std::uint64_t size = file.size();
    return std::make_shared<const Snapshot>(Snapshot{std::move(file), size, tail.str()});
  });
}

}  // namespace scriptella
