// What the driver asks the server's catalog. The session must be idle.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "drivers/postgresql/session.hpp"
#include "drivers/postgresql/types.hpp"

namespace scriptella::postgresql {

// What happens when a table is written to. It takes in the table's partitions.
struct Table {
  struct Column {
    std::string name;
    Oid type = oid::kUntyped;
    bool hasModifier = false;  // As in `varchar(8)`.
    bool isDomain = false;
    bool takesSequence = false;  // When it is given no value.
  };

  std::string name;
  // It stores rows itself, and no rule, row security or user's function in a default or check has a say in that.
  bool isOrdinary = false;
  bool hasInsertTrigger = false;
  bool hasTrigger = false;
  bool hasForeignKey = false;
  bool refersToItself = false;
  bool cascadesUpdates = false;
  bool limitsStatementTime = false;  // So tightly that many rows in one statement might not make it.
  std::vector<Column> columns;
};

class Catalog {
 public:
  explicit Catalog(Session& session) : session_(session) {}

  Type type(Oid id);
  // `name` is as SQL writes it. Nothing if there is no such table.
  std::optional<Table> table(const std::string& name);
  // The session's prepared statements are gone.
  void forgetPrepared() noexcept { isPrepared_ = false; }

 private:
  Type lookUpType(Oid id);

  Session& session_;
  std::unordered_map<Oid, Type> types_;
  bool isPrepared_ = false;
};

}  // namespace scriptella::postgresql
