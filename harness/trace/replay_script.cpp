#include "harness/trace/replay_script.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/catalogue.h"
#include "harness/core/json.h"

namespace wireproof {
namespace {

constexpr std::size_t kLargestReplay = 64U << 20U;

bool has_terms(const Value& value) {
  return value.is_bytes() || std::ranges::any_of(value.items(), has_terms) ||
         std::ranges::any_of(value.entries(), has_terms, &Value::Entry::value);
}

std::string write_terms(const Value& value) {
  if (value.is_bytes()) return value.bytes();
  if (!has_terms(value)) return to_json(value);
  std::string inside;
  for (const Value& item : value.items()) inside += write_terms(item) + ',';
  for (const auto& [key, member] : value.entries())
    inside += fmt::format("{}:{},", to_json(key), write_terms(member));
  inside.pop_back();
  return value.is_map() ? '{' + inside + '}' : '[' + inside + ']';
}

}  // namespace

ReplayScript::ReplayScript(const Role& role, TraceHeader header)
    : role_(role), header_(std::move(header)) {
  if (role.protocol != header_.protocol)
    throw Error(fmt::format("a {} trace cannot test {}", header_.protocol->name, role.name));
}

void ReplayScript::begin(const TraceEvent& event) {
  line_ = event.line;
  part_ = &parts_[role_.side == Side::client ? event.connection : 0];
  if (!part_->replayer) {
    part_->replayer = role_.make_replayer();
    part_->rule = part_->replayer->rule();
  }
  if (event.from != role_.side && event.event.kind == EventKind::data && !part_->is_finished)
    unframed_[event.connection] += event.event.bytes;
}

void ReplayScript::observe(const Observation& seen, std::span<const Violation> violations) {
  if (part_->is_finished) return;
  seen_ = &seen;
  const auto ends_replay = [&](const Violation& violation) {
    // A client that is right gives up at the server's fault, whatever the recorded one did.
    return !is_advisory(violation.rule) &&
           (violation.side == role_.side || role_.side == Side::client);
  };
  const auto fault = std::ranges::find_if(violations, ends_replay);
  const bool is_own = seen.from != role_.side;
  if (is_own && !violations.empty()) spoilt_.insert(seen.connection);
  if (fault != violations.end() && !is_own) {
    const bool can_go_on = seen.kind != EventKind::close && !spoilt_.contains(seen.connection);
    finish(*fault);
    if (can_go_on) part_->replayer->provoke(seen, *this);
    return;
  }
  if (seen.kind == EventKind::invalid && is_own) {
    add_event(seen.from,
              write_trace_event(*role_.protocol, header_.limits, seen.from,
                                Event::data(std::exchange(unframed_[seen.connection], {}))));
  } else if (seen.kind == EventKind::binary || seen.kind == EventKind::ping) {
    if (is_own) keep();
  } else if (seen.kind == EventKind::message || seen.kind == EventKind::close) {
    part_->replayer->rewrite(seen, *this);
  }
  if (seen.kind == EventKind::message && is_own) {
    const Layer& layer = role_.protocol->messages_from(seen.from);
    unframed_[seen.connection].erase(0, layer.frame(seen.bytes).size());
  }
  if (fault != violations.end()) finish(*fault);
}

void ReplayScript::finish(const Violation& violation) {
  if (violation.side == role_.side) part_->rule = violation.rule;
  add_line(fmt::format("# At line {} the recorded {} broke {}. The monitor judges the rest.", line_,
                       name_of(violation.side), violation.rule));
  part_->is_finished = true;
}

void ReplayScript::keep() {
  const Observation& seen = *seen_;
  if (seen.kind == EventKind::message && seen.from == role_.side)
    return message(seen.from, seen.value);
  const Event event = seen.kind == EventKind::message
                          ? Event::data(role_.protocol->messages_from(seen.from).frame(seen.bytes))
                          : Event{seen.kind, Bytes(seen.bytes), seen.code};
  add_event(seen.from, write_trace_event(*role_.protocol, header_.limits, seen.from, event));
}

void ReplayScript::message(Side from, const Value& message) {
  add_event(from, write_terms(message));
}

void ReplayScript::command(const Value& command) { add_line("! " + write_terms(command)); }

void ReplayScript::report(const Value& report) { add_line("= " + write_terms(report)); }

void ReplayScript::settle() { add_line("settle"); }

void ReplayScript::add_event(Side from, std::string_view text) {
  part_->has_events = true;
  add_line(fmt::format("{}{} {}",
                       role_.side == Side::client ? "" : trace_connection_name(seen_->connection),
                       from == Side::client ? '>' : '<', text));
}

void ReplayScript::add_line(std::string_view line) {
  size_ += line.size();
  if (size_ > kLargestReplay)
    throw Error(fmt::format("the script would be over {} MiB", kLargestReplay >> 20U));
  part_->lines.append(line) += '\n';
}

std::string ReplayScript::text(std::string_view id) const {
  std::string cases;
  for (const auto& [connection, part] : parts_) {
    if (!part.has_events) continue;
    const std::string suffix =
        role_.side == Side::client ? '/' + trace_connection_name(connection) : "";
    cases +=
        fmt::format("\ncase {}{}\nwhy A recorded conversation goes as it should.\nrules {}\n{}", id,
                    suffix, part.rule, part.lines);
  }
  if (cases.empty()) throw Error("the trace has no message to replay");
  std::string head = fmt::format("role {}\n", role_.name);
  // So --connect plays it, to the application that was recorded.
  if (role_.side == Side::server) head += "stock\n";
  for (const auto& [name, amount] : header_.limits.entries()) {
    if (std::ranges::find(role_.capabilities, name) != role_.capabilities.end())
      head += fmt::format("limit {} {}\n", name, amount.integer());
  }
  return head + cases;
}

std::string replay_case_id(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return "replay/" + name;
}

}  // namespace wireproof
