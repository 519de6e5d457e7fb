#include "harness/mux/monitor/forecast.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/json.h"

namespace wireproof::mux {

Forecast::Forecast(CallPlan plan, std::size_t inbox_bytes)
    : plan_(std::move(plan)), inbox_bytes_(inbox_bytes) {}

void Forecast::sent_item(ItemValue value, std::string_view message) {
  if (uplink_ended_) {
    has_item_after_end_ = true;
    return;
  }
  has_awkward_item_ |= std::ranges::any_of(
      message, [](unsigned char byte) { return byte <= ' ' || byte == '\\' || byte > '~'; });
  unread_bytes_ += message.size();
  unread_.push_back({std::move(value), message.size(), unread_bytes_ > inbox_bytes_});
}

void Forecast::stop(Gates& gates, std::string_view rule) {
  for (std::string& gate : std::exchange(last_gates_, {}))
    gates.certain.emplace(std::move(gate), rule);
}

bool Forecast::passes(const std::string& gate, const Gates& gates, Gating gating,
                      Outlook& outlook) {
  if (gating == Gating::possible) return gates.any_is_possible || gates.possible.contains(gate);
  const auto found = gates.certain.find(gate);
  if (found != gates.certain.end()) outlook.rule = found->second;
  return found != gates.certain.end();
}

// True if the method gets past this `read` or `echo`.
bool Forecast::look_at_uplink(const FixtureStep& step, bool past_items, Outlook& outlook) const {
  if (outlook.released) return true;
  while (outlook.reads < unread_.size()) {
    const Unread& item = unread_[outlook.reads];
    if (item.bytes > inbox_bytes_) {
      outlook.rule = "mux.host.accounting";
      return false;
    }
    ++outlook.reads;
    if (!plan_.takes(item.value)) {
      outlook.act = Act::error;
      outlook.rule = "mux.host.input-invalid";
      outlook.failure = plan_.refused_item();
      return false;
    }
    if (!past_items) {
      outlook.act = Act::item;
      outlook.item = &item.value;
      outlook.rule = plan_.opening_gate ? "mux.host.opening" : "mux.host.sequence";
      return false;
    }
    if (step.kind == StepKind::read) return true;
  }
  if (uplink_ended_) outlook.rule = "mux.host.half-close";
  return uplink_ended_;
}

Forecast::Outlook Forecast::look(const Gates& gates, Gating gating, bool past_items) const {
  Outlook outlook{.step = next_step_, .released = released_};
  if (plan_.refusal)
    return {.act = Act::error, .rule = "mux.host.dispatch", .failure = *plan_.refusal};
  if (plan_.opening_gate && !passes(*plan_.opening_gate, gates, gating, outlook)) return outlook;
  for (; outlook.step < plan_.steps.size(); ++outlook.step) {
    const FixtureStep& step = plan_.steps[outlook.step];
    if (step.kind == StepKind::yield && !past_items) {
      outlook.act = Act::item;
      outlook.item = &step.value;
      return outlook;
    }
    if (step.kind == StepKind::fail) {
      outlook.act = Act::error;
      outlook.rule = "mux.host.method-ends";
      // The details of a plain exception are the host's own.
      outlook.failure = {step.name, step.value.value_or(Value())};
      return outlook;
    }
    const bool reads = step.kind == StepKind::read || step.kind == StepKind::echo;
    if (reads && !look_at_uplink(step, past_items, outlook)) return outlook;
    if (step.kind == StepKind::wait && !passes(step.name, gates, gating, outlook)) return outlook;
    if (step.kind == StepKind::release) outlook.released = true;
  }
  outlook.act = Act::end;
  if (outlook.rule == "mux.host.sequence") outlook.rule = "mux.host.method-ends";
  return outlook;
}

// The frame that `outlook` foresaw has come, so the steps before it have happened.
void Forecast::advance(const Outlook& outlook, Gates& gates) {
  for (; next_step_ < outlook.step; ++next_step_) {
    const FixtureStep& step = plan_.steps[next_step_];
    if (step.kind == StepKind::open) gates.certain.emplace(step.name, "mux.host.sequence");
    if (step.kind == StepKind::finally) last_gates_.push_back(step.name);
  }
  released_ = outlook.released;
  if (outlook.act != Act::item) return;
  if (plan_.steps[next_step_].kind != StepKind::echo) ++next_step_;
  if (outlook.reads == 0) return;
  unread_bytes_ -= unread_.front().bytes;
  unread_.pop_front();
}

// Whether the uplink may have failed the stream with this error, wherever the method had got to.
bool Forecast::explains_failure(const Value& error) const {
  const std::string& code = error["code"].text();
  if (code == "gateway/protocol") return has_item_after_end_;
  if (code == "gateway/uplink-overflow") return std::ranges::any_of(unread_, &Unread::may_overflow);
  const Failure refused = plan_.refused_item();
  return code == refused.code && error["details"] == refused.details &&
         std::ranges::any_of(unread_, [&](const Unread& item) { return !plan_.takes(item.value); });
}

Ruling Forecast::judge(const Value& frame, bool cancelled, Gates& gates) {
  const FrameType type = type_of(frame);
  // A host may drop the items that a cancel finds unsent, and still send the frame behind them.
  const bool past_items = cancelled && type != FrameType::item;
  const Outlook outlook = look(gates, Gating::possible, past_items);
  const Value& error = frame["error"];
  // The frame may be the uplink's doing even if the method would have sent the same.
  if (type == FrameType::error && explains_failure(error)) return std::nullopt;
  const bool has_free_details = plan_.refusal || outlook.failure.details.is_null();
  const bool is_foreseen =
      (outlook.act == Act::item && type == FrameType::item && carries(frame, *outlook.item)) ||
      (outlook.act == Act::end && type == FrameType::end) ||
      (outlook.act == Act::error && error["code"].text() == outlook.failure.code &&
       (has_free_details || error["details"] == outlook.failure.details));
  if (!is_foreseen) return blame(frame, outlook, cancelled);
  advance(outlook, gates);
  return std::nullopt;
}

Breach Forecast::blame(const Value& frame, const Outlook& outlook, bool cancelled) const {
  const FrameType type = type_of(frame);
  const std::string& code = frame["error"]["code"].text();
  std::string_view rule = outlook.rule;
  if (cancelled && type != FrameType::item) {
    rule = "mux.host.cancel";
  } else if (type == FrameType::item && outlook.item != nullptr &&
             confuses_null(frame, *outlook.item)) {
    rule = "mux.frame.absent-value";
  } else if (type == FrameType::error && has_item_after_end_) {
    rule = "mux.host.item-after-end";
  } else if (code == "gateway/uplink-overflow") {
    rule = unread_bytes_ == inbox_bytes_ && !has_awkward_item_ ? "mux.host.overflow"
                                                               : "mux.host.accounting";
  } else if (type == FrameType::error && unread_bytes_ > inbox_bytes_) {
    rule = "mux.host.overflow";
  } else if (outlook.act == Act::nothing && uplink_ended_ && type != FrameType::item) {
    rule = "mux.host.half-close";
  }
  return {rule, fmt::format("the host sent {} where the method gives {}", preview(frame),
                            describe(outlook))};
}

std::string Forecast::describe(const Outlook& outlook) {
  if (outlook.act == Act::nothing) return "nothing yet";
  if (outlook.act == Act::end) return "its end";
  if (outlook.act == Act::item) {
    return *outlook.item ? "the item " + preview(**outlook.item, 200) : "an item with no value";
  }
  const Value& details = outlook.failure.details;
  return "the error " + preview(outlook.failure.code, 100) +
         (details.entries().empty() ? "" : " with the details " + preview(details, 200));
}

Ruling Forecast::certain_failure(const Gates& gates) const {
  // The makers' host reports nothing until the stream has opened.
  if (plan_.opening_gate && !gates.certain.contains(*plan_.opening_gate)) return std::nullopt;
  if (!has_item_after_end_ && unread_bytes_ <= inbox_bytes_) return std::nullopt;
  const Outlook furthest = look(gates, Gating::possible, true);
  if (furthest.released) return std::nullopt;
  if (has_item_after_end_) return Breach{"mux.host.item-after-end", "the error gateway/protocol"};
  std::size_t stuck_bytes = 0;
  for (std::size_t i = furthest.reads; i < unread_.size(); ++i) stuck_bytes += unread_[i].bytes;
  if (stuck_bytes <= inbox_bytes_) return std::nullopt;
  return Breach{
      has_awkward_item_ ? "mux.host.accounting" : "mux.host.overflow",
      fmt::format("the error gateway/uplink-overflow for {} unread bytes in an inbox of {}",
                  stuck_bytes, inbox_bytes_)};
}

Ruling Forecast::owed(const Gates& gates) const {
  const Outlook outlook = look(gates, Gating::certain, false);
  return outlook.act == Act::nothing ? certain_failure(gates)
                                     : Breach{outlook.rule, describe(outlook)};
}

bool Forecast::may_finish(const Gates& gates) const {
  const auto may_fail = [&](const Unread& item) {
    return item.may_overflow || !plan_.takes(item.value);
  };
  return has_item_after_end_ || std::ranges::any_of(unread_, may_fail) ||
         look(gates, Gating::possible, true).act != Act::nothing;
}

std::uint32_t Forecast::feature(const Gates& gates) const {
  const Outlook outlook = look(gates, Gating::possible, false);
  const bool is_opening = plan_.opening_gate && !gates.certain.contains(*plan_.opening_gate);
  auto state = static_cast<std::uint32_t>(outlook.act) * 9;
  if (outlook.step < plan_.steps.size())
    state += 1 + static_cast<std::uint32_t>(plan_.steps[outlook.step].kind);
  for (const bool flag :
       {is_opening, released_, uplink_ended_, has_item_after_end_, !unread_.empty(),
        unread_bytes_ >= inbox_bytes_, unread_bytes_ > inbox_bytes_}) {
    state = state * 2 + (flag ? 1 : 0);
  }
  return state;
}

}  // namespace wireproof::mux
