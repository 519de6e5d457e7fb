#include "harness/connect/connect_judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/catalogue.h"
#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kLargestWithoutLoad = 64U << 10U;
constexpr std::string_view kNeedsAdapter = "they need an adapter";
constexpr std::string_view kIsLoad = "they put load on the server; --allow-load runs them";

std::unexpected<std::string> skip_as(std::string_view why) {
  return std::unexpected(std::string(why));
}

bool is_named_as_load(std::string_view id) { return is_stress_case(id) || is_huge_case(id); }

std::string carrier_name(const Layer& layer) {
  std::string name = fmt::format("carrier_{}", layer.name());
  std::ranges::replace(name, '-', '_');
  return name;
}

// A server's answer shows the verdict on one message, but not on those around it.
bool is_one_message(const Vector& vector) {
  if (!vector.decodes_stream()) return true;
  const Step& first = vector.steps.front();
  if (!first.chunk) return false;
  if (vector.verdict == Verdict::reject) return first.fails && first.items.empty();
  return first.items.size() == 1 && vector.wire_bytes() == *first.chunk;
}

}  // namespace

std::string ConnectJudge::candidate_name() const {
  return fmt::format("the {} server at {}", server_->role().protocol->name,
                     server_->options().url.text());
}

bool ConnectJudge::concerns(const RunningServer& server, const Case& each) {
  const Protocol* protocol = server.role().protocol;
  if (each.script) return each.script->role->protocol == protocol;
  return each.rules.front().starts_with(fmt::format("{}.", protocol->name));
}

void ConnectJudge::conclude(const RunningServer& server, Report& report) {
  if (server.is_gone())
    report.problems.emplace_back("the server stopped answering, so the run could not finish");
  const auto locked = std::ranges::count(report.cases, kNeedsAdapter, &CaseResult::note);
  if (locked == 0) return;
  report.hints.push_back(fmt::format("An adapter would unlock {}; `wireproof init` starts one.",
                                     counted(static_cast<std::size_t>(locked), "more case")));
}

void ConnectJudge::judge(std::span<const Case* const> cases, const Sink& sink) {
  for (const Case* each : cases) {
    const Clock::time_point start = Clock::now();
    CaseResult result = judge_case(*each);
    result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    sink(*each, std::move(result));
  }
}

CaseResult ConnectJudge::judge_case(const Case& each) {
  const Plan plan = each.script ? plan_script(*each.script) : plan_vector(each);
  if (!plan) return skipped(each, plan.error());
  for (const std::string& capability : plan->script->needs) {
    if (!server_->offers(capability))
      return skipped(each, "the server shows no sign of " + capability);
  }
  if (server_->is_gone()) return skipped(each, "the server had stopped answering");
  std::optional<Defect> defect = server_->judge(loop_, *plan->script, plan->variables);
  const std::string previous = std::exchange(previous_case_, each.id);
  if (!defect) return result_of(each, std::nullopt);
  if (!each.script) explain(each, plan->variables, *defect);
  if (const std::optional<Defect> loss = server_->check_alive(loop_)) {
    const bool hangs = loss->outcome == Outcome::timeout;
    defect->outcome = hangs ? Outcome::timeout : Outcome::crash;
    defect->message = fmt::format("the server {} during this case{}", hangs ? "hung" : "went away",
                                  previous.empty() ? "" : ", or right after " + previous);
  }
  return result_of(each, std::move(defect));
}

ConnectJudge::Plan ConnectJudge::plan_script(const Script& script) const {
  if (!script.stock || script.role != &server_->role() || !script.limits.entries().empty())
    return skip_as(kNeedsAdapter);
  if (is_named_as_load(script.id) && !server_->options().allows_load) return skip_as(kIsLoad);
  return Attempt{&script};
}

ConnectJudge::Plan ConnectJudge::plan_vector(const Case& each) const {
  // The recipes of these take long to expand.
  const Vector header = read_vector_header(parse_json(each.text));
  if (!can_be_sent(header)) return skip_as(kNeedsAdapter);
  if (is_named_as_load(each.id) && !server_->options().allows_load) return skip_as(kIsLoad);
  const Vector vector = each.vector();
  const std::optional<Bytes> wire = wire_for(vector);
  if (!wire) return skip_as(kNeedsAdapter);
  const bool is_load = wire->size() > kLargestWithoutLoad || vector.max_memory;
  if (is_load && !server_->options().allows_load) return skip_as(kIsLoad);
  Value variables = Value::map({{"wire", Value::of_bytes(*wire)}});
  const Script* probe = server_->probe("rejects");
  if (vector.verdict == Verdict::accept) {
    const Layer& layer = *server_->role().protocol->client_messages;
    variables.set("message", decode_all(layer, *wire, {})->front());
    probe = server_->probe("accepts/" + server_->evaluate("kind", variables).text());
  }
  if (probe == nullptr) return skip_as(kNeedsAdapter);
  return Attempt{probe, std::move(variables)};
}

bool ConnectJudge::can_be_sent(const Vector& vector) const {
  return vector.operation == Operation::decode && vector.verdict != Verdict::either &&
         vector.limits.entries().empty() && !vector.max_error_length &&
         (vector.layer == server_->role().protocol->client_messages ||
          server_->defines(carrier_name(*vector.layer)));
}

// The client message that is or holds the vector, if it has the same verdict for the same reason.
std::optional<Bytes> ConnectJudge::wire_for(const Vector& vector) const {
  if (!is_one_message(vector)) return std::nullopt;
  const Layer& messages = *server_->role().protocol->client_messages;
  const Bytes input = vector.decodes_stream() ? *vector.steps.front().chunk : *vector.bytes;
  Bytes wire = input;
  if (vector.layer != &messages) {
    const Value variables = Value::map({{"payload", to_hex(input)}});
    wire = messages.frame(read_bytes(server_->evaluate(carrier_name(*vector.layer), variables)));
  }
  const std::optional<Fault> fault = validate_all(messages, wire, {});
  if (vector.verdict == Verdict::accept) return fault ? std::nullopt : std::optional(wire);
  const std::optional<Fault> own_fault = validate_all(*vector.layer, input, {});
  return fault && own_fault && fault->rule == own_fault->rule ? std::optional(wire) : std::nullopt;
}

// The conversation blames the server's rule; a vector says which part of its decoder is wrong.
void ConnectJudge::explain(const Case& each, const Value& variables, Defect& defect) const {
  const auto rule = std::ranges::find_if_not(each.rules, is_advisory);
  if (defect.outcome != Outcome::warn && rule != each.rules.end()) defect.rule = *rule;
  defect.message = fmt::format("on the wire this message must be {}, but {}",
                               variables.has("message") ? "accepted" : "rejected", defect.message);
  defect.bytes =
      annotate_bytes(*server_->role().protocol->client_messages, variables["wire"].bytes(), {});
}

}  // namespace wireproof
