#include <gtest/gtest.h>

#include <algorithm>

#include "fuzzers/scenarios/scenario.h"
#include "harness/script/player.h"
#include "reports/details.h"
#include "tests/proofs/proof.h"
#include "tests/proofs/tamper.h"

namespace wireproof::proofs::pi_client {
namespace {

using namespace std::chrono_literals;

// It may change the value, and returns whether to pass it on. `memory` lasts for the play.
using Filter = std::function<bool(Value& value, Value& memory)>;

bool is(const Value& value, std::string_view what) {
  return value["type"].text() == what || value["event"].text() == what ||
         value["op"].text() == what;
}

Hooks::OnEvent filtering(const Filter& filter, void (Tap::*pass)(ConnectionId, Event)) {
  return [=](Tap& tap, ConnectionId connection, Event event) {
    if (event.kind == EventKind::message && !filter(event.value, tap.memory)) return;
    (tap.*pass)(connection, std::move(event));
  };
}

Hooks::OnEvent reading(const Filter& filter) { return filtering(filter, &Tap::to_reference); }
Hooks::OnEvent writing(const Filter& filter) { return filtering(filter, &Tap::to_peer); }

Hooks::OnValue reporting(const Filter& filter) {
  return [=](Tap& tap, Value event) {
    if (filter(event, tap.memory)) tap.report(std::move(event));
  };
}

Hooks::OnValue omitting(std::string field) {
  return reporting([field = std::move(field)](Value& event, Value&) {
    if (is(event, "disconnected")) event.erase(field);
    return true;
  });
}

// Keeps the ids of the unanswered requests as the keys of the memory.
const Hooks::OnEvent kNotingRequests = writing([](Value& message, Value& memory) {
  if (is(message, "request")) memory.set(message["id"].text(), message["call"]);
  return true;
});

bool take_key(Value& memory, const Value& key) {
  const bool was_there = memory.has(key.text());
  memory.erase(key.text());
  return was_there;
}

Proof variant(const std::string& rule, std::string name, Hooks hooks) {
  return {.rule = rule.empty() ? "" : "pi.client." + rule,
          .name = std::move(name),
          .role = "pi-client",
          .endpoint = tampered("pi-client", std::move(hooks))};
}

std::vector<Proof> handshake_faults() {
  return {variant("hello", "version_7", {.outbound = writing([](Value& message, Value&) {
                                           if (is(message, "hello")) message.set("version", 7);
                                           return true;
                                         })}),
          variant("handshake", "any_server",
                  {.inbound = reading([](Value& message, Value&) {
                     if (is(message, "hello"))
                       message.set("serverId", find_role("pi-client").start_fields["serverId"]);
                     return true;
                   })}),
          variant("handshake", "no_code", {.report = omitting("code")}),
          variant("late-handshake", "ignored",
                  {.inbound =
                       [](Tap& tap, ConnectionId connection, Event event) {
                         const std::string key = std::to_string(connection);
                         const bool is_late = tap.memory.has(key) && is(event.value, "hello_error");
                         if (is(event.value, "hello")) tap.memory.set(key, true);
                         if (!is_late) tap.to_reference(connection, std::move(event));
                       }}),
          variant("bad-input", "skipped",
                  {.inbound =
                       [](Tap& tap, ConnectionId connection, Event event) {
                         if (event.kind != EventKind::invalid)
                           tap.to_reference(connection, std::move(event));
                       }}),
          variant("bad-input", "cut_is_clean", {.report = omitting("protocolError")})};
}

std::vector<Proof> call_faults() {
  return {
      variant("request-id", "void_is_null", {.report = reporting([](Value& event, Value&) {
                                               if (is(event, "result") && !event.has("value"))
                                                 event.set("value", nullptr);
                                               return true;
                                             })}),
      variant("stray-response", "ignored",
              {.inbound = reading([](Value& message, Value& memory) {
                 return !is(message, "response") || take_key(memory, message["id"]);
               }),
               .outbound = kNotingRequests}),
      variant("cancel", "not_sent",
              {.outbound = writing([](Value& message, Value&) { return !is(message, "cancel"); })}),
      variant("cancel", "sent_though_aborted",
              {.command =
                   [](Tap& tap, Value command) {
                     const bool is_aborted = take_key(command, "aborted");
                     tap.command(command);
                     if (is_aborted)
                       tap.command(Value::map({{"op", "abort"}, {"name", command["name"]}}));
                   }}),
      variant("oversize-request", "sent",
              {.start = [](Value& start) { start.set("limits", Value::map()); }}),
      variant("disconnect", "calls_hang",
              {.command =
                   [](Tap& tap, Value command) {
                     tap.memory = is(command, "disconnect");
                     tap.command(std::move(command));
                   },
               .report = reporting([](Value& event, Value& is_closing) {
                 return !is_closing.is_true() || !is(event, "failed");
               })})};
}

std::vector<Proof> push_faults() {
  return {variant("attachment", "same_session_ignored",
                  {.inbound = reading([](Value& message, Value& session) {
                     if (is(message, "hello")) session = nullptr;
                     const Value& route = message["attachment"];
                     if (!is(message, "attachment")) return true;
                     return std::exchange(session, route["sessionId"]) != route["sessionId"];
                   })}),
          variant("updates", "early_ones_lost",
                  {.inbound = reading([](Value& message, Value& memory) {
                     take_key(memory, message["id"]);
                     return !is(message, "service_update") ||
                            std::ranges::none_of(
                                memory.entries(), [&](const Value::Entry& request) {
                                  return request.value["args"].at(0) == message["subscriptionId"];
                                });
                   }),
                   .outbound = kNotingRequests})};
}

// Its writes wait a moment, and it drops a connection on which the server has spoken by then.
Hooks refusing_early_data() {
  return {.raw_inbound =
              [](Tap& tap, ConnectionId connection, Event event) {
                const bool is_early =
                    event.kind == EventKind::data && !tap.memory.has(std::to_string(connection));
                tap.to_reference(connection, is_early ? Event::close() : std::move(event));
              },
          .outbound =
              [](Tap& tap, ConnectionId connection, Event event) {
                tap.after(1ms, [&tap, connection, event = std::move(event)] {
                  tap.memory.set(std::to_string(connection), true);
                  tap.to_peer(connection, event);
                });
              }};
}

Hooks lagging(std::chrono::milliseconds wire, std::chrono::milliseconds reports) {
  return {.outbound =
              [=](Tap& tap, ConnectionId connection, const Event& event) {
                tap.after(wire, [=, &tap] { tap.to_peer(connection, event); });
              },
          .report =
              [=](Tap& tap, Value event) {
                // A report that is made later comes through this hook again.
                if (event.has("delayed")) return tap.report(std::move(event));
                event.set("delayed", true);
                tap.after(reports, [=, &tap] { tap.report(event); });
              }};
}

// The memory maps each id on the wire to the reference's own.
Hooks reusing_ids() {
  return {.inbound = reading([](Value& message, Value& ids) {
            if (is(message, "hello")) ids = nullptr;
            if (!is(message, "response")) return true;
            const Value id = message["id"];
            message.set("id", ids.has(id.text()) ? ids[id.text()] : "unknown");
            ids.erase(id.text());
            return true;
          }),
          .outbound = writing([](Value& message, Value& ids) {
            if (!message.has("id")) return true;
            std::string id = "é";
            while (is(message, "request") ? ids.has(id) : ids[id] != message["id"]) id += '+';
            ids.set(id, message["id"]);
            message.set("id", id);
            std::ranges::reverse(message.edit_entries());
            return true;
          })};
}

// Each call starts a little late, as if on a thread of its own, and so may overtake another.
Hooks threaded() {
  return {.command = [](Tap& tap, Value command) {
    const std::string name = command["name"].text();
    if (is(command, "abort") && tap.memory.has(name)) tap.memory.set(name, true);
    if (!is(command, "call") && !is(command, "subscribe")) return tap.command(std::move(command));
    tap.memory.set(name, command["aborted"]);
    tap.after(1ms * (std::hash<std::string>{}(name) % 5), [=, &tap] {
      Value started = command;
      started.set("aborted", tap.memory[name]);
      tap.memory.erase(name);
      tap.command(std::move(started));
    });
  }};
}

std::vector<Proof> correct_variants() {
  return {variant("early-data", "refused", refusing_early_data()),
          variant("", "slow_wire", lagging(5ms, 1ms)),
          variant("", "slow_reports", lagging(1ms, 5ms)), variant("", "reusing_ids", reusing_ids()),
          variant("", "threaded", threaded())};
}

TEST(PiClientScenario, BlamesNoCorrectVariant) {
  const auto scenarios = scenarios::all_scenarios();
  const auto scenario =
      std::ranges::find(scenarios, &find_role("pi-client"), &scenarios::Scenario::role);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    auto choices = generators::Choices::from_seed(seed);
    Bytes input(40 * scenarios::kRecordBytes, '\0');
    for (char& byte : input) byte = static_cast<char>(choices.bits(8));
    const std::string text = scenario->script(input, [](std::string_view) { return true; }, "a");
    const Script script = parse_scripts(text, "random.script").at(0);
    for (const Proof& proof : correct_variants()) {
      if (const auto defect = judge_script_in_memory(script, proof.endpoint))
        FAIL() << proof.name << '\n' << text << format_details(details_of(*defect, "", ""));
    }
  }
}

const bool kAdded = add_proofs(handshake_faults()) && add_proofs(call_faults()) &&
                    add_proofs(push_faults()) && add_proofs(correct_variants()) &&
                    add_proofs({variant("early-data", "read", {})});

}  // namespace
}  // namespace wireproof::proofs::pi_client
