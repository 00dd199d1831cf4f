// A script or query during a run: what is compiled for it, and what it has done so far.
// Workers read `element`, `children` and the `ahead...` members. The rest is for the thread that executes the job.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <vector>

#include "engine/body.hpp"

namespace scriptella {

struct Node {
  Node(const Element& source, Node* enclosing, std::deque<Link>& links, const HostFunctions& functions);

  // Opens it on first use.
  CompiledConnection& connection() { return connection_ != nullptr ? *connection_ : connect(); }
  // Compiles the element, if that has no effect, so that workers can render it. An error is left for its execution.
  void offerToWorkers(const Scope& scope);
  // Calls `visit` for this node and all inside it.
  template <typename Visit>
  void forEach(const Visit& visit) {
    visit(*this);
    for (const auto& child : children) child->forEach(visit);
  }

  // What the elements and handlers inside a query may do.
  struct Inside {
    std::vector<Link*> links, scriptLinks;
    bool dependsOnOrder = false;  // They assign, or use `etl.globals`.
    bool isOpaque = false;        // They call the host, or run text that is not known in advance.
    bool hasHandlers = false;
  };

  const Element& element;
  Node* const parent;
  std::vector<std::unique_ptr<Node>> children;
  Inside inside;
  std::atomic<const PreparedScript*> aheadScript{nullptr};
  std::atomic<const ListQuery*> aheadList{nullptr};

  // On a cache line of their own: they change with each row, while workers read the above.
  alignas(64) Tally tally;
  std::uint64_t successes = 0, failures = 0, rows = 0, workingNanos = 0;
  bool hasStarted = false;
  Batching batching;
  Body body;
  std::deque<Body> handlers;

 private:
  CompiledConnection& connect();
  void note(Link& link, const Content& content, bool isScript);

  CompiledConnection* connection_ = nullptr;
  bool offered_ = false;
};

}  // namespace scriptella
