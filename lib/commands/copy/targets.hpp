// The job that copies a source of known columns, for each kind of target. They throw Error for what it cannot take.
#pragma once

#include <string>
#include <vector>

#include "commands/copy/fields.hpp"

namespace scriptella::copy {

// The target's table as it stands.
struct ExistingTable {
  struct Column {
    std::string name, type;
  };

  bool exists = false;  // For a collection: it has documents.
  std::vector<Column> columns;
};

// A job of just the two connections.
JobOutline connectionsOf(const Request& request);

JobOutline jsonJob(const Request& request, const SourceProfile& profile);
JobOutline csvJob(const Request& request, const SourceProfile& profile);
JobOutline sqlJob(const Request& request, const SourceProfile& profile, const ExistingTable& table);
JobOutline mongodbJob(const Request& request, const SourceProfile& profile, const ExistingTable& collection);

// A query with a row of `name` and `type` for each column of the target's table.
std::string sqlColumnsQuery(const Request& request);

}  // namespace scriptella::copy
