#include "engine/node.hpp"

#include <algorithm>

namespace scriptella {
namespace {

void addOnce(std::vector<Link*>& links, Link& link) {
  if (std::ranges::find(links, &link) == links.end()) links.push_back(&link);
}

void addTraits(Node::Inside& inside, const Traits& traits) {
  inside.dependsOnOrder |= traits.mutates || traits.usesGlobals;
  inside.isOpaque |= traits.callsHost;
}

}  // namespace

Node::Node(const Element& source, Node* enclosing, std::deque<Link>& links, const HostFunctions& functions)
    : element(source), parent(enclosing), body(source.content, links[source.connection], functions) {
  note(body.link(), element.content, !element.isQuery);
  for (const Handler& handler : element.handlers) {
    Link& link = links[handler.connection.value_or(element.connection)];
    handlers.emplace_back(handler.content, link, functions);
    note(link, handler.content, true);
  }
  for (const Element& child : element.children) {
    children.push_back(std::make_unique<Node>(child, this, links, functions));
  }
}

void Node::note(Link& link, const Content& content, bool isScript) {
  if (isScript) link.noteScript();
  for (Node* query = parent; query != nullptr; query = query->parent) {
    addOnce(query->inside.links, link);
    if (isScript) addOnce(query->inside.scriptLinks, link);
    addTraits(query->inside, content.traits);
    if (element.condition) addTraits(query->inside, element.condition->traits());
    query->inside.isOpaque |= content.hasInclude || link.driver().changesVariables;
    query->inside.hasHandlers |= !element.handlers.empty();
  }
}

CompiledConnection& Node::connect() {
  connection_ = element.newTransaction ? &body.link().isolated() : &body.link().shared();
  return *connection_;
}

void Node::offerToWorkers(const Scope& scope) {
  if (offered_ || !body.link().isOpen()) return;
  offered_ = true;
  // A condition on the time must see the time at which the element runs.
  if (element.newTransaction || (element.condition && element.condition->traits().readsClock)) return;
  try {
    if (element.isQuery) {
      aheadList = body.query(connection(), scope).listQuery();
      return;
    }
    const PreparedScript& script = body.script(connection(), scope);
    batching = connection().batching();
    if (batching.mode != Batching::Mode::None && script.rendersAhead && !script.statements.empty()) {
      aheadScript = &script;
    }
  } catch (const Error& error) {
    if (error.isFatal()) throw;
  }
}

}  // namespace scriptella
