// Cuts one input into pieces of whole records, which can then be read apart from each other, on any thread.
// It checks what lies around the records; the records themselves are checked when a piece is read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "drivers/json/boundaries.hpp"
#include "drivers/json/envelope.hpp"
#include "drivers/json/path.hpp"
#include "drivers/json/window.hpp"
#include "value/json/reader.hpp"

namespace scriptella {

enum class JsonFormat { Document, Lines, Stream };

// Which values of a document are the records.
struct Selection {
  enum class Type {
    Path,        // The elements of the array at `path`. Without steps, a root object is the only record.
    FirstArray,  // As a path without steps, but a root object gives the elements of its first array.
    Root,        // The root value, whatever it is.
  };
  Type type = Type::Path;
  JsonPath path;
};

struct Piece {
  enum class Layout {
    Lines,     // A record on each line that is not blank.
    Stream,    // Records with optional white space between them.
    Elements,  // Records and commas, and perhaps the bracket that ends their array.
    Root,      // The document's only record.
  };
  // What an array had last, before this piece.
  enum class After { Bracket, Element, Comma };

  // A fault outside the records, which ends the input.
  struct Fault {
    TextPosition distance;  // From the end of `text`.
    std::string cause;
  };

  Layout layout = Layout::Lines;
  After after = After::Bracket;
  unsigned depth = 0;       // The arrays and objects that are open around the records.
  TextPosition skipped;     // The input between the last piece and this one.
  std::string_view text;    // Padded.
  bool isLast = false;      // No more records follow.
  bool onlyChecks = false;  // It is large and holds no whole list or map.
  bool paused = false;      // The next piece may have to be waited for.
  std::optional<Fault> fault;
  // With Selection::Type::FirstArray: the key of the array; and once, the root's keys that are left out.
  std::optional<std::string> arrayKey;
  std::string otherKeys;
};

struct CutterOptions {
  Selection selection;
  JsonLimits limits;
  Encoding encoding;
  bool rejectsLines = false;                                          // A faulty line must be kept whole.
  std::size_t mostRecords = std::numeric_limits<std::size_t>::max();  // In a piece.
};

class Cutter {
 public:
  enum class Result {
    Piece,
    End,
    NoArray,  // The root is an object without an array. Read the input again with Selection::Type::Root.
  };

  // All the arguments must outlive it.
  Cutter(Input& input, InputWindow& window, JsonFormat format, Selection::Type selection, const CutterOptions& options);

  // The piece's text lies in `storage`.
  Result next(Piece& piece, Buffer& storage, Waiter& waiter);

 private:
  enum class Stage { Opening, Records, Closing, Done };

  bool open();
  void cutRecords(Piece& piece, Buffer& storage, Waiter& waiter);
  BoundaryScanner::Cut findCut();
  std::size_t endOfLines();
  bool isHopeless();
  void take(std::size_t size, Piece& piece, Buffer& storage);

  Input& input_;
  InputWindow& window_;
  const CutterOptions& options_;
  const Selection::Type selection_;
  Envelope envelope_;
  BoundaryScanner scanner_;
  Stage stage_;
  Piece::Layout layout_;
  Piece::After after_ = Piece::After::Bracket;
  std::optional<std::string> arrayKey_;
  std::size_t searched_ = 0;   // This much of the window has no line end.
  std::size_t nextTrial_ = 0;  // The size at which an unfinished record is checked next.
  bool pauseTold_ = false;
};

}  // namespace scriptella
