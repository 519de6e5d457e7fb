#include "harness/script/event_log.h"

#include <fmt/core.h>

#include <algorithm>

namespace wireproof {
namespace {

constexpr std::size_t kMostLoggedBytes = 256U << 20U;
constexpr std::size_t kMostShownBytes = 400;
constexpr std::size_t kFirstLinesShown = 10;
constexpr std::size_t kLastLinesShown = 50;

}  // namespace

std::size_t EventLog::add(Observation observation) {
  Event event{observation.kind, {}, observation.code, std::move(observation.value)};
  if (event.kind != EventKind::message)
    event.bytes = observation.bytes.substr(0, kMostShownBytes + 1);
  if (event.kind == EventKind::invalid) event.value = std::move(observation.fault.message);
  // Headers may hold a secret.
  if (event.kind == EventKind::open && observation.from != candidate_) event.value = nullptr;
  const bool is_adapters = event.kind == EventKind::command || event.kind == EventKind::report;
  const std::size_t index = entries_.size();
  Entry& entry =
      entries_.emplace_back(Entry{is_adapters ? kAdapterConnection : observation.connection,
                                  observation.from,
                                  std::move(event),
                                  {}});
  if (entry.from != candidate_) return index;

  const ValueExtent extent = measure(entry.event.value);
  received_size_ +=
      (2 * sizeof(Entry)) + extent.string_bytes + (extent.parts * sizeof(Value::Entry));
  if (received_size_ > kMostLoggedBytes) {
    throw CandidateFailure(Outcome::fail,
                           fmt::format("it sent over {} MiB in one case", kMostLoggedBytes >> 20U));
  }
  Inbox& inbox = inboxes_[entry.connection];
  entry.lane = lane_of(entry.event.kind, entry.event.value).value_or("");
  inbox.all.insert(inbox.all.end(), index);
  inbox.lanes[entry.lane].insert(index);
  if (entry.event.kind == EventKind::close || entry.event.kind == EventKind::refuse)
    inbox.end = index;
  return index;
}

EventLog::Lookup EventLog::look_up(const Expectation& expectation) {
  Inbox& inbox = inboxes_[expectation.connection];
  const std::optional<std::string> lane =
      lane_of(expectation.kind, known_parts(expectation.pattern));
  Lookup lookup;
  for (const std::size_t index : lane ? inbox.lanes[*lane] : inbox.all) {
    lookup.index = index;
    if (satisfies(expectation, index, lookup.captures)) {
      lookup.state = State::met;
      return lookup;
    }
    const auto skips_it = [&](const Expectation& skip) {
      Value::Map ignored;
      return satisfies(skip, index, ignored);
    };
    if (lane && std::ranges::none_of(skipped_, skips_it)) return {State::contradicted, index};
  }
  return inbox.end ? Lookup{State::contradicted, *inbox.end} : Lookup{};
}

std::optional<std::size_t> EventLog::find_untaken(const Expectation& expectation) {
  Value::Map ignored;
  for (const std::size_t index : inboxes_[expectation.connection].all) {
    if (satisfies(expectation, index, ignored)) return index;
  }
  return std::nullopt;
}

void EventLog::take(std::size_t index) {
  Inbox& inbox = inboxes_[entries_[index].connection];
  inbox.all.erase(index);
  inbox.lanes[entries_[index].lane].erase(index);
}

std::optional<std::string> EventLog::lane_of(EventKind kind, const Value& value) const {
  if (kind != EventKind::message && kind != EventKind::report) {
    return std::string(name_of(kind == EventKind::refuse ? EventKind::accept : kind));
  }
  std::optional<std::string> lane = protocol_.lane_of(kind, value);
  if (lane) lane->insert(0, ":");
  return lane;
}

bool EventLog::satisfies(const Expectation& expectation, std::size_t index,
                         Value::Map& captures) const {
  const Event& event = entries_[index].event;
  if (entries_[index].connection != expectation.connection || event.kind != expectation.kind)
    return false;
  if (event.kind == EventKind::close || event.kind == EventKind::refuse) {
    return matches(expectation.pattern, event.code, captures);
  }
  const bool has_value = event.kind == EventKind::open || event.kind >= EventKind::message;
  return has_value ? matches(expectation.pattern, event.value, captures)
                   : matches(expectation.pattern, Value::of_bytes(event.bytes), captures);
}

std::string EventLog::describe(std::size_t index) const {
  const Event& event = entries_[index].event;
  if (event.kind == EventKind::invalid) {
    return fmt::format("{}  # {}", write_event(Event::data(event.bytes), kMostShownBytes),
                       event.value.text());
  }
  if (event.kind == EventKind::refuse && event.code == 0) return "refuse  # " + event.bytes;
  const bool says_little =
      event.kind == EventKind::open ||
      (event.kind == EventKind::close && protocol_.transport == Transport::byte_stream);
  return says_little ? std::string(name_of(event.kind)) : write_event(event, kMostShownBytes);
}

std::string EventLog::describe(const Expectation& expectation) const {
  if (expectation.kind >= EventKind::message) return wireproof::describe(expectation.pattern);
  std::string text(name_of(expectation.kind));
  if (expectation.pattern.kind == Pattern::Kind::anything) return text;
  return text + " " + wireproof::describe(expectation.pattern);
}

std::vector<TranscriptLine> EventLog::transcript(std::span<const std::string> names) const {
  std::vector<TranscriptLine> lines;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (i == kFirstLinesShown && entries_.size() > kFirstLinesShown + kLastLinesShown) {
      i = entries_.size() - kLastLinesShown;
      lines.push_back({"", ' ', fmt::format("# {} events left out", i - kFirstLinesShown)});
    }
    const Entry& entry = entries_[i];
    const bool is_routine =
        entry.event.kind == EventKind::open || entry.event.kind == EventKind::accept;
    if (is_routine && protocol_.transport == Transport::byte_stream) continue;
    if (entry.connection == kAdapterConnection) {
      lines.push_back({"", entry.event.kind == EventKind::command ? '!' : '=', describe(i)});
    } else {
      lines.push_back({entry.connection < names.size() ? names[entry.connection]
                                                       : fmt::format("c{}", entry.connection),
                       entry.from == Side::client ? '>' : '<', describe(i)});
    }
  }
  return lines;
}

}  // namespace wireproof
