// Runs one job from inside another.
#include "engine/job_run.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

constexpr unsigned kDeepestSubJob = 64;

// The sub-job's error as one of the calling script, which that script's handlers may take.
Error asErrorOfCaller(const Error& inner) {
  Diagnostic place = inner.diagnostic();
  Diagnostic outer = inner.diagnostic();
  place.message = place.statement = place.statementOrigin = "";
  place.codes.clear();
  outer.subJob = place.text();
  if (outer.subJob.ends_with(": ")) outer.subJob.resize(outer.subJob.size() - 2);
  outer.subJob = excerpt(outer.subJob, 1000);
  outer.file = outer.element = "";
  outer.line = 0;
  outer.rows.clear();
  return Error(std::move(outer));
}

}  // namespace

void JobRun::runSubJob(const std::string& path, const Scope& caller) {
  if (depth_ == kDeepestSubJob) throw Error("sub-jobs nest to a depth of more than 64");
  settings_.stack.check();
  const Properties none;
  const LoadContext context{
      settings_.registry, none, *this, [this](const std::string& warning) { warn(warning); }, &caller, &files_, &job_};
  RunSettings settings = settings_;
  settings.timesElements = false;
  std::unique_ptr<JobRun> run;
  try {
    Job job = loadJob(readJobFile(path, context), path, folderOfJob(path), context);
    run = std::make_unique<JobRun>(std::move(job), settings, this);
    run->execute();
  } catch (const Error& error) {
    Error outer = asErrorOfCaller(error);
    if (run) outer.diagnostic().message += run->describeKeptWork();
    throw Error(outer);
  }
  ++finishedSubJobs_;
}

}  // namespace scriptella
