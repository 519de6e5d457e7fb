#include "harness/trace/trace_judge.h"

namespace wireproof {

TraceJudge::TraceJudge(const TraceHeader& header, Observer observer)
    : monitor_(header.protocol->make_monitor({.start = Value::map({{"limits", header.limits}})})),
      reader_(*header.protocol, header.limits, [this](Observation&& seen) { observe(seen); }),
      observer_(std::move(observer)) {}

std::span<const Violation> TraceJudge::judge(const TraceEvent& event) {
  found_.clear();
  reader_.read(event.connection, event.from, event.event);
  // The reader keeps a direction until its own close, which a trace does not have.
  is_releasing_ = true;
  if (event.is_last()) reader_.read(event.connection, opposite(event.from), Event::close());
  is_releasing_ = false;
  return found_;
}

void TraceJudge::observe(const Observation& observation) {
  if (is_releasing_) return;
  const std::size_t before = found_.size();
  monitor_->observe(observation, found_);
  if (observer_) observer_(observation, std::span(found_).subspan(before));
}

}  // namespace wireproof
