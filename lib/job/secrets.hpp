// The passwords of a job's connections, so that no message shows one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scriptella/driver.hpp"

namespace scriptella {

// Whether an attribute, property or URL parameter of this name holds a password.
bool namesPassword(std::string_view name);

class Secrets {
 public:
  // Learns the password attribute, the properties that are passwords, and those in the URL.
  void learn(const ConnectionConfig& config);

  [[nodiscard]] std::string hide(std::string text) const;
  void hideIn(Diagnostic& diagnostic) const;

 private:
  void add(std::string_view password);
  void learnUrl(std::string_view url);

  std::vector<std::string> passwords_;  // Longest first: one may contain another.
};

}  // namespace scriptella
