// The dry runs with which `copy` looks at its ends before it makes its job.
#pragma once

#include <functional>

#include "commands/copy/targets.hpp"
#include "engine/job_source.hpp"
#include "io/files.hpp"

namespace scriptella::copy {

class FirstPasses {
 public:
  FirstPasses(const Request& request, const LoadContext& context, FirstPass* runner)
      : request_(request), context_(context), runner_(runner) {}

  void warnOfEmptyCollection();
  ExistingTable inspectTarget();
  SourceProfile surveySource();

  // The job, reading just the files and bytes that the survey did.
  [[nodiscard]] Job load(const JobOutline& outline) const;
  // Likewise. Where the source could not be pinned, the job fails rather than drop or bend what the survey never saw.
  [[nodiscard]] Job loadGuarded(JobOutline outline) const;

 private:
  // Runs `query` on `end` with `driver` receiving each row.
  void run(const End& end, Step query, const Driver& driver);
  // Gives `visit` the variables of each row.
  void forEachRow(const End& end, Step query, const std::function<void(Call&)>& visit);
  SourceProfile survey(const End& source, Step query, Survey::Extent extent);
  void pinSource();
  SourceProfile csvHeaders();
  SourceProfile sqlResultColumns();

  const Request& request_;
  const LoadContext& context_;
  FirstPass* const runner_;  // Null if the job is only being checked: then nothing has rows.
  std::function<void(Files&)> supplySource_;
  SourceProfile surveyed_;
};

}  // namespace scriptella::copy
