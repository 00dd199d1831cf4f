#include "scriptella/executor.hpp"

namespace scriptella {

struct EtlExecutorException::Details {
  ExecutionReport report;
  Diagnostic diagnostic;
  std::string text;
};

EtlExecutorException::EtlExecutorException(ExecutionReport report) {
  const Diagnostic diagnostic = report.diagnostic.value_or(Diagnostic());
  details_ = std::make_shared<const Details>(Details{std::move(report), diagnostic, diagnostic.text()});
}

const char* EtlExecutorException::what() const noexcept { return details_->text.c_str(); }
const ExecutionReport& EtlExecutorException::getReport() const noexcept { return details_->report; }
const Diagnostic& EtlExecutorException::getDiagnostic() const noexcept { return details_->diagnostic; }

const ExecutionStatistics* EtlExecutorException::getStatistics() const noexcept {
  const ExecutionReport& report = details_->report;
  // A job that loaded has a connection.
  return report.metrics && report.metrics->connections.empty() ? nullptr : &report;
}

}  // namespace scriptella
