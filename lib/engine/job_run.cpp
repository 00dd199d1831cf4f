// The course of a run. job_statistics.cpp has its counts, and sub_job.cpp the jobs that it calls.
#include "engine/job_run.hpp"

#include <sched.h>

#include <algorithm>
#include <unordered_map>

#include "engine/pipeline.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

// More threads than this only hold more blocks, since one thread applies them all.
constexpr int kMostThreadsByDefault = 8;

unsigned defaultThreads() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return kMostThreadsByDefault;
  return static_cast<unsigned>(std::clamp(CPU_COUNT(&cores), 1, kMostThreadsByDefault));
}

}  // namespace

JobRun::JobRun(Job job, const RunSettings& settings, JobRun* caller)
    : job_(std::move(job)),
      settings_(settings),
      caller_(caller),
      depth_(caller != nullptr ? caller->depth_ + 1 : 0),
      threads_(job_.threads != 0 ? job_.threads : defaultThreads()),
      files_(settings.dryRun, settings.monitor, caller != nullptr ? &caller->files_ : nullptr),
      runner_(job_, *this, settings.monitor, settings.stack, settings.timesElements) {
  job_.properties->environment().waiter = &settings.monitor;
  for (ConnectionSpec& spec : job_.connections) {
    spec.config.run = this;
    spec.config.dryRun = settings.dryRun;
    settings.monitor.secrets().learn(spec.config);
    links_.emplace_back(spec, *this);
  }
  for (const Element& element : job_.elements) {
    elements_.push_back(std::make_unique<Node>(element, nullptr, links_, functions()));
  }
  outerSubject_ = settings.monitor.watch(this);
}

JobRun::~JobRun() { settings_.monitor.watch(outerSubject_); }

void JobRun::execute() {
  try {
    setUp();
    runElements();
    std::vector<Link*> all;
    for (Link& link : links_) all.push_back(&link);
    if (caller_ == nullptr) settings_.monitor.askHostNext();
    commit(all);
  } catch (...) {
    abandon();
    Error error = currentError();
    if (error.diagnostic().file.empty()) error.diagnostic().file = job_.file;
    throw Error(error);
  }
}

std::string JobRun::describeKeptWork() const {
  std::string text;
  for (const Link& link : links_) {
    if (link.isCommitted() && link.keepsChanges()) text += "; " + link.name() + " stays committed";
  }
  if (finishedSubJobs_ > 0 && !settings_.dryRun) text += "; the sub-jobs that finished stay committed";
  return text;
}

// An error of `work` is placed at the connection's line.
template <typename Work>
void JobRun::onLink(Link& link, const Work& work) {
  try {
    work();
  } catch (...) {
    Error error = currentError();
    addTypesOf(link.driver(), error);
    error.diagnostic().file = job_.file;
    error.diagnostic().line = link.spec().line;
    throw Error(error);
  }
}

void JobRun::setUp() {
  for (const Link& link : links_) {
    if (!settings_.dryRun || link.driver().supportsDryRun) continue;
    throw loadError(job_.file, link.spec().line,
                    "the driver " + inQuotes(link.driver().name) + " cannot promise to keep nothing in a --dry-run");
  }
  for (Link& link : links_) {
    checkpoint();
    if (!link.spec().lazy) onLink(link, [&] { link.shared(); });
  }
  setUp_ = true;
}

void JobRun::runElements() {
  for (const std::vector<Link*>& closing : planClosing()) {
    Node& element = *elements_[finishedElements_];
    runner_.run(element, properties());
    runner_.inputFraction.reset();
    finishElement(element);
    ++finishedElements_;
    if (!closing.empty()) commit(closing);
  }
}

void JobRun::finishElement(Node& element) {
  element.forEach([](Node& node) {
    node.body.release();
    for (Body& handler : node.handlers) handler.release();
  });
  element.forEach([&](const Node& node) {
    const auto warnOfUndefined = [&](const Body& body) {
      for (const std::string& name : body.compiler().alwaysUndefined()) {
        warn(job_.file + ":" + std::to_string(node.element.line) + ": " + node.element.location + ": the name " +
             inQuotes(name) + " was undefined at every execution, and counted as null");
      }
    };
    if (!node.hasStarted) return;
    warnOfUndefined(node.body);
    std::ranges::for_each(node.handlers, warnOfUndefined);
  });
}

// For each top-level element, the connections that close after it, in document order.
std::vector<std::vector<Link*>> JobRun::planClosing() {
  std::unordered_map<const Link*, std::size_t> lastMention;
  for (std::size_t index = 0; index < elements_.size(); ++index) {
    elements_[index]->forEach([&](const Node& node) {
      lastMention[&node.body.link()] = index;
      for (const Body& handler : node.handlers) lastMention[&handler.link()] = index;
    });
  }
  std::vector<std::vector<Link*>> closing(elements_.size());
  for (Link& link : links_) {
    // In a dry run a file stays open, so that later queries still read what was written.
    const bool closes = link.spec().closeAfterUse && !(settings_.dryRun && link.driver().publishesFiles);
    if (closes && lastMention.contains(&link)) closing[lastMention[&link]].push_back(&link);
  }
  return closing;
}

void JobRun::commit(const std::vector<Link*>& links) {
  files_.flushInPlace();
  for (Link* link : links) onLink(*link, [&] { link->prepareCommit(); });
  checkpoint();
  const Monitor::Shield shield(settings_.monitor);
  for (const bool publishes : {false, true}) {
    for (Link* link : links) {
      if (link->driver().publishesFiles == publishes) onLink(*link, [&] { link->commit(); });
    }
  }
  for (Link* link : links) link->close();
}

void JobRun::abandon() {
  try {
    if (setUp_ && finishedElements_ < elements_.size()) finishElement(*elements_[finishedElements_]);
    files_.flushInPlace();
  } catch (const std::exception&) {
    // The job has its error already. Not being shielded lets a cancellation pass a pipe that nobody reads.
    debug("what was left for an output could not be written");
  }
  const Monitor::Shield shield(settings_.monitor);
  for (Link& link : links_) link.close();
}

std::vector<const ConnectionConfig*> JobRun::lazyConnections(std::string_view driver) const {
  std::vector<const ConnectionConfig*> configs;
  for (const Link& link : links_) {
    if (link.spec().lazy && !link.isOpen() && link.driver().name == driver) configs.push_back(&link.spec().config);
  }
  return configs;
}

void JobRun::scan(BlockSource& source, const std::function<void(Block&)>& visit) {
  Pipeline pipeline(source, threads_, settings_.monitor, {});
  while (std::unique_ptr<Batch> batch = pipeline.take()) {
    visit(*batch->block);
    pipeline.recycle(std::move(batch));
    checkpoint();
  }
}

}  // namespace scriptella
