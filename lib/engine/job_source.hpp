// Where an executor gets its job: a file, a string or a command.
#pragma once

#include "job/loader.hpp"

namespace scriptella {

// Runs a job that a command needs before it can make its own, such as the one with which `copy` learns the columns.
class FirstPass {
 public:
  // With the run's progress, cancellation and log, but outside its counts. Throws the job's Error, or Cancelled.
  virtual void run(Job job, bool dryRun) = 0;

 protected:
  ~FirstPass() = default;
};

class JobSource {
 public:
  virtual ~JobSource() = default;

  // Called at the start of each run. `firstPass` is null if the job is only being checked.
  // Whatever must last for the run, such as a temporary file, can be owned by the drivers of the job's connections.
  virtual Job load(const LoadContext& context, FirstPass* firstPass) = 0;
};

}  // namespace scriptella
