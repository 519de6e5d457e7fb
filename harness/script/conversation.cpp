#include "harness/script/conversation.h"

#include <fmt/core.h>

#include "harness/core/catalogue.h"

namespace wireproof {
namespace {

Defect defect_of(const Violation& violation, Outcome outcome) {
  return {.outcome = is_advisory(violation.rule) ? Outcome::warn : outcome,
          .rule = violation.rule,
          .message = violation.message};
}

}  // namespace

Conversation::Conversation(const Role& role, Stage& stage, const PlayOptions& options)
    : protocol_(*role.protocol),
      candidate_(role.side),
      stage_(stage),
      delivery_(options.delivery),
      monitor_(protocol_.make_monitor(
          {stage.start_fields(), role.side, options.fixture, options.note_feature})),
      reader_(protocol_, stage.start_fields()["limits"],
              [this](Observation&& observation) { observe(std::move(observation)); }),
      log_(protocol_, role.side) {
  stage.set_delivery(delivery_);
}

ConnectionId Conversation::id_of(const std::string& name) {
  const auto [found, added] = ids_.try_emplace(name, names_.size());
  if (added) {
    names_.push_back(name);
    progress_.push_back(Progress::named);
  }
  return found->second;
}

void Conversation::prepare(ConnectionId connection, EventKind kind) {
  const auto reach = [&](Progress progress, EventKind step, Side from, bool line_does_it) {
    if (progress_[connection] >= progress) {
      if (line_does_it) throw Error(fmt::format("the connection is past \"{}\"", name_of(kind)));
      return;
    }
    progress_[connection] = progress;
    if (line_does_it) return;
    if (from == candidate_) {
      await(std::array{Expectation{connection, step}}, true);
    } else {
      send(connection, {.kind = step});
    }
  };
  reach(Progress::opened, EventKind::open, Side::client, kind == EventKind::open);
  if (kind == EventKind::open) return;
  reach(Progress::established, EventKind::accept, Side::server, kind <= EventKind::refuse);
}

void Conversation::send(ConnectionId connection, Event event) {
  if (event.kind == EventKind::message) {
    event =
        Event::data(protocol_.messages_from(opposite(candidate_)).encode_unchecked(event.value));
  }
  const bool joins = event.kind >= EventKind::data && event.kind <= EventKind::pong;
  if (!joins || held_ != connection) release_held();
  had_sends_to_join_ |= held_.has_value();
  if (joins && !std::exchange(held_, connection) && delivery_ == Delivery::joined)
    stage_.hold(connection, true);
  reader_.read(connection, opposite(candidate_), event);
  stage_.send(connection, std::move(event));
}

Conversation::Met Conversation::await(std::span<const Expectation> expectations,
                                      bool all_are_needed) {
  release_held();
  stage_.restart_timeout();
  while (true) {
    std::size_t contradicted = 0;
    std::size_t first_contradicted = 0;
    std::size_t instead = 0;
    for (std::size_t i = 0; i < expectations.size(); ++i) {
      EventLog::Lookup lookup = log_.look_up(expectations[i]);
      if (lookup.state == EventLog::State::met) {
        log_.take(lookup.index);
        return {i, std::move(lookup.captures)};
      }
      if (lookup.state == EventLog::State::contradicted && contradicted++ == 0) {
        first_contradicted = i;
        instead = lookup.index;
      }
    }
    if (all_are_needed && contradicted > 0)
      fail_waiting(expectations.subspan(first_contradicted, 1), instead);
    if (contradicted == expectations.size()) fail_waiting(expectations, instead);
    if (!receive(true))
      fail_waiting(all_are_needed ? expectations.first(1) : expectations, std::nullopt);
  }
}

void Conversation::never(const Expectation& expectation) {
  receive_what_is_ready();
  if (const std::optional<std::size_t> found = log_.find_untaken(expectation)) {
    Defect unwanted =
        defect(Outcome::fail, fmt::format("the {} sent what it must not", name_of(candidate_)));
    unwanted.expected = "no " + log_.describe(expectation);
    unwanted.actual = log_.describe(*found);
    throw unwanted;
  }
}

void Conversation::settle() {
  receive_what_is_ready();
  std::optional<Violation> previous;
  while (const std::optional<Violation> debt = monitor_->owed(candidate_)) {
    // Each debt has its own time, so a slow candidate with thousands of them is not taken for hung.
    if (!previous || previous->connection != debt->connection || previous->message != debt->message)
      stage_.restart_timeout();
    previous = debt;
    if (!receive(true)) throw defect_of(*debt, Outcome::timeout);
    receive_what_is_ready();
  }
}

Defect Conversation::defect(Outcome outcome, std::string message) const {
  return defect_of({.rule = rule_, .message = std::move(message)}, outcome);
}

void Conversation::observe(Observation&& observation) {
  std::vector<Violation> violations;
  monitor_->observe(observation, violations);
  const bool is_candidates = observation.from == candidate_;
  const std::size_t index = log_.add(std::move(observation));
  for (const Violation& violation : violations) {
    if (violation.side != candidate_) continue;
    Defect found = defect_of(violation, Outcome::fail);
    if (is_candidates) found.actual = log_.describe(index);
    if (found.outcome != Outcome::warn) throw found;
    if (!first_warning_) first_warning_ = std::move(found);
  }
}

bool Conversation::receive(bool wait) {
  const std::optional<StageEvent> next = stage_.next(wait);
  if (next) reader_.read(next->connection, candidate_, next->event);
  return next.has_value();
}

void Conversation::receive_what_is_ready() {
  release_held();
  while (receive(false)) {
  }
}

void Conversation::release_held() {
  const std::optional<ConnectionId> held = std::exchange(held_, std::nullopt);
  if (held && delivery_ == Delivery::joined) stage_.hold(*held, false);
}

void Conversation::fail_waiting(std::span<const Expectation> expectations,
                                std::optional<std::size_t> instead) {
  const std::string_view who = name_of(candidate_);
  Defect missed = instead
                      ? defect(Outcome::fail, fmt::format("the {} did something else", who))
                      : defect(Outcome::timeout, fmt::format("the {} did not do it in time", who));
  if (const auto debt = instead ? std::nullopt : monitor_->owed(candidate_)) {
    missed = defect_of(*debt, Outcome::timeout);
  }
  for (const Expectation& expectation : expectations) {
    missed.expected += (missed.expected.empty() ? "" : "\nor ") + log_.describe(expectation);
  }
  missed.actual = instead ? log_.describe(*instead) : "nothing";
  throw missed;
}

}  // namespace wireproof
