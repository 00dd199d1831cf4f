#include "engine/renderer.hpp"

#include "engine/list_rows.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kSliceBytes = std::size_t{3} << 20;

// Abandons a row whose nested lists render to more than a slice should hold.
struct RowTooLarge {};

}  // namespace

class Renderer::Slice {
 public:
  Slice(const Renderer& renderer, Batch& batch) : renderer_(renderer), batch_(batch), mode_(renderer.mode_) {}

  void render() {
    const Block& block = *batch_.block;
    row_ = static_cast<std::uint32_t>(batch_.renderedRows);
    while (true) {
      for (std::size_t& fault = batch_.renderedFaults; fault < block.faults.size() && block.faults[fault] <= row_;) {
        add(Step::Kind::Fault, nullptr, nullptr).detail = static_cast<std::uint32_t>(fault++);
      }
      if (row_ == block.rows.size() || batch_.renderedBytes() > kSliceBytes || hasFailedInOrder()) break;
      renderRow(renderer_.scopeOf(batch_, row_++));
    }
    batch_.renderedRows = row_;
    pointEffectsAtPayload();
  }

 private:
  // In serial mode there are no handlers, so the first error ends the job.
  [[nodiscard]] bool hasFailedInOrder() const { return mode_ == Mode::Serial && !batch_.errors.empty(); }

  Step& add(Step::Kind kind, Node* node, const Scope* scope) {
    Step& step = batch_.steps.emplace_back();
    step.node = node;
    step.scope = scope;
    step.rowsStarted = row_;
    step.kind = kind;
    return step;
  }

  // Inside a `catch`.
  void addFailure(Step::Kind kind, Node& node, const Scope* kept) {
    batch_.errors.push_back(currentError());
    add(kind, &node, kept).detail = static_cast<std::uint32_t>(batch_.errors.size() - 1);
  }

  void renderRow(const Scope& scope) {
    const std::size_t steps = batch_.steps.size();
    const std::size_t bytes = batch_.payload.bytes.size();
    const std::size_t values = batch_.payload.values.size();
    try {
      for (const auto& child : renderer_.query_.children) renderElement(*child, scope, nullptr);
    } catch (const RowTooLarge&) {
      batch_.steps.resize(steps);
      truncatePayload(bytes, values);
      for (const auto& child : renderer_.query_.children) add(Step::Kind::Plain, child.get(), nullptr);
    }
  }

  // `kept` is `scope` if that lasts as long as the steps do.
  void renderElement(Node& node, const Scope& scope, const Scope* kept) {
    const PreparedScript* const script = node.aheadScript.load(std::memory_order_acquire);
    const ListQuery* const list = script != nullptr ? nullptr : node.aheadList.load(std::memory_order_acquire);
    if (mode_ == Mode::Plain || (script == nullptr && list == nullptr)) {
      add(Step::Kind::Plain, &node, kept);
      return;
    }
    try {
      if (node.element.condition && !node.element.condition->holds(scope)) return;
    } catch (const std::exception&) {
      return addFailure(Step::Kind::FailedCondition, node, kept);
    }
    script != nullptr ? renderScript(node, *script, scope, kept) : renderList(node, *list, scope, kept);
  }

  void renderScript(Node& node, const PreparedScript& script, const Scope& scope, const Scope* kept) {
    Payload& payload = batch_.payload;
    for (const auto& statement : script.statements) {
      const std::size_t bytes = payload.bytes.size();
      const std::size_t values = payload.values.size();
      try {
        statement->render(scope, payload);
        const Effect effect = effectOf(*statement, payload.bytes.size() - bytes, payload.values.size() - values);
        Step& step = add(Step::Kind::Statement, &node, kept);
        static_cast<Effect&>(step) = effect;
        step.endsScript = &statement == &script.statements.back();
      } catch (const std::exception&) {
        truncatePayload(bytes, values);
        return addFailure(Step::Kind::Failed, node, kept);
      }
    }
  }

  void renderList(Node& node, const ListQuery& list, const Scope& scope, const Scope* kept) {
    Value value;
    try {
      value = batch_.scopes.keep(list.list.bind(scope));
      if (rowsOfList(value, list).empty()) value = Value();
    } catch (const std::exception&) {
      return addFailure(Step::Kind::Failed, node, kept);
    }
    const Scope* const outer = kept != nullptr || value.isNull() ? kept : keep(scope);
    std::int64_t rownum = 0;
    forEachRowOfList(value, list, [&](const Value& element) {
      if (mode_ == Mode::Parallel && batch_.renderedBytes() > 2 * kSliceBytes) throw RowTooLarge();
      const Value* const column = keep(batch_.scopes.keep(element));
      const Scope* const inner = keep(outer->nested(*list.columns, column, 1, Value::integer(++rownum)));
      add(Step::Kind::ListRow, &node, inner);
      for (const auto& child : node.children) renderElement(*child, *inner, inner);
    });
    add(Step::Kind::ListEnd, &node, kept);
  }

  template <typename T>
  const T* keep(const T& borrowing) {
    return new (batch_.scopes.allocate<T>(1)) T(borrowing);
  }

  void truncatePayload(std::size_t bytes, std::size_t values) {
    batch_.payload.bytes.truncate(bytes);
    batch_.payload.values.resize(values);
  }

  // Only now has the payload stopped moving.
  void pointEffectsAtPayload() {
    const char* byte = batch_.payload.bytes.data();
    const Value* value = batch_.payload.values.data();
    for (Step& step : batch_.steps) {
      step.firstByte = std::exchange(byte, byte + step.byteCount);
      step.firstValue = std::exchange(value, value + step.valueCount);
    }
  }

  const Renderer& renderer_;
  Batch& batch_;
  const Mode mode_;
  std::uint32_t row_ = 0;
};

void Renderer::renderSlice(Batch& batch) const {
  batch.clearSteps();
  Slice(*this, batch).render();
}

Scope Renderer::scopeOf(const Batch& batch, std::size_t row) const {
  const Block& block = *batch.block;
  const auto rownum = static_cast<std::int64_t>(rowsBefore_ + batch.rowsBefore + row + 1);
  Scope scope = outer_.nested(*block.columns, block.rows[row].values, block.rows[row].width, Value::integer(rownum));
  scope.origin = &block;
  scope.indexInOrigin = static_cast<std::uint32_t>(row);
  return scope;
}

}  // namespace scriptella
