// The fields of one source that a <Transformation> file names. They are known before the source's columns are.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace scriptella::transformation {

class SourceFields {
 public:
  struct Field {
    std::string name;
    std::string user;      // For messages: "field 'total'".
    std::size_t slot = 0;  // Among a row's values, once `bind` has been called.
  };

  // The reference lasts as long as this object.
  const Field& add(std::string_view name, std::string user);
  [[nodiscard]] const std::deque<Field>& all() const noexcept { return fields_; }

  // Finds each field among `columns`: as it is spelled or else, with `ignoreCase`, in any case. Of equal names the last
  // wins. Throws Error for one that is no column.
  void bind(const std::vector<std::string>& columns, bool ignoreCase);

 private:
  std::deque<Field> fields_;
};

}  // namespace scriptella::transformation
