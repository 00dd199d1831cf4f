// Makes the Nth call of one kind fail, by standing in for the C library's functions in this program and in every
// library that it loads. It also counts what is allocated, to find leaks.
#pragma once

#include <cstddef>
#include <cstdint>

namespace scriptella::testing {

enum class Fault {
  None,
  Write,       // To a file: the disk is full.
  Sync,        // fsync and fdatasync.
  Rename,      // Or link, or unlink: how SQLite commits.
  Read,        // From a file.
  Open,        // No descriptor is left.
  Send,        // The connection is lost.
  Receive,     // Likewise.
  Allocation,  // malloc and its kin.
  New,         // Only C++ allocations: mongo-c-driver aborts when malloc fails.
  Thread,      // None can be started.
  Kill,        // SIGKILL in place of a write, sync or rename.
};

// Fails the call after `callsToPass` of them, once.
void arm(Fault fault, std::int64_t callsToPass);
// Gives the number of calls of the armed kind that were made.
std::int64_t disarm();

// Has the coarse clock jump at each reading, so that progress is always due.
void reportAtEveryCheckpoint(bool always);

std::int64_t liveAllocations();
std::size_t openDescriptors();

}  // namespace scriptella::testing
