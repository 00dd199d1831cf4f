// What Files and the outputs of a run know of each other.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "value/waiter.hpp"

namespace scriptella {

class Output;
class Sink;
struct Snapshot;

struct OpenOutputs {
  const bool dryRun;
  Waiter& waiter;
  std::shared_ptr<Sink> standardOutput;
  std::vector<Output*> inPlace;
  // By real path: the files being written, and those that a dry run has only pretended to publish.
  std::map<std::string, Output*> writing;
  std::map<std::string, std::shared_ptr<const Snapshot>> rehearsed;
};

}  // namespace scriptella
