#include "bench/workloads.h"

#include <fmt/core.h>

#include "fuzzers/generators/generators.h"
#include "harness/core/wire_reader.h"
#include "harness/mux/frame.h"
#include "harness/runner/suite.h"
#include "harness/script/player.h"

namespace wireproof::bench {
namespace {

constexpr std::size_t kMebibyte = 1U << 20U;

Value request(std::size_t number, Value arguments) {
  return Value::map({{"type", "request"},
                     {"id", fmt::format("request-{}", number)},
                     {"target", Value::map({{"serverId", "7c9e6679-7425-40de-944b-e07fc1f90ae7"},
                                            {"sessionId", "session-1"},
                                            {"attachmentId", "attachment-1"}})},
                     {"call", Value::map({{"serviceId", "pi.chat"},
                                          {"member", "prompt"},
                                          {"args", std::move(arguments)}})}});
}

Workload small_requests() {
  Workload workload{"small requests", {}};
  for (std::size_t i = 1000; i < 5000; ++i)
    workload.messages.push_back(request(i, Value::array({"hello there", i})));
  return workload;
}

Workload mixed_text() {
  std::string text;
  while (text.size() < kMebibyte) text += "Plain words, déjà vu, 中文字符 and 😀 in one line.\n";
  return {"mixed text", {request(0, Value::array({text}))}};
}

Workload small_maps() {
  constexpr std::size_t kBytesOfAMap = 22;
  Value::Array maps;
  for (std::size_t i = 0; i < kMebibyte / kBytesOfAMap; ++i) {
    maps.push_back(
        Value::map({{"id", i}, {"name", fmt::format("n{}", i % 1000)}, {"ok", i % 2 == 0}}));
  }
  return {"small maps", {request(0, std::move(maps))}};
}

// Passes everything on to the reference server, and keeps the client's messages.
class Eavesdropper final : public Endpoint {
 public:
  Eavesdropper(const Role& role, const Value& start, Outbox& outbox, Value::Array& heard)
      : server_(role.make_reference(start, outbox)),
        reader_(*role.protocol, start["limits"], [&heard](Observation&& seen) {
          if (seen.kind == EventKind::message) heard.push_back(std::move(seen.value));
        }) {}

  void on_event(ConnectionId connection, const Event& event) override {
    reader_.read(connection, Side::client, event);
    server_->on_event(connection, event);
  }
  void on_timer(TimerId timer) override { server_->on_timer(timer); }
  void on_command(const Value& command) override { server_->on_command(command); }

 private:
  std::unique_ptr<Endpoint> server_;
  WireReader reader_;
};

Workload conversations() {
  Workload workload{"conversations", {}};
  const Suite suite = Suite::built_in();
  for (const Case* each : suite.select(std::vector<std::string>{
           "pi/server/attach", "pi/server/cancel", "pi/server/stale-attachment"})) {
    judge_script_in_memory(*each->script, [&](const Value& start, Outbox& outbox) {
      return std::make_unique<Eavesdropper>(*each->script->role, start, outbox, workload.messages);
    });
  }
  return workload;
}

Workload generated(std::uint64_t seed) {
  constexpr std::size_t kCount = 4000;
  Workload workload{"generated", {}};
  auto choices = generators::Choices::from_seed(seed);
  while (workload.messages.size() < kCount) {
    Vector vector = generators::generate_vector(choices, find_layer("pi-client"));
    if (vector.verdict == Verdict::accept && vector.value)
      workload.messages.push_back(std::move(*vector.value));
  }
  return workload;
}

}  // namespace

std::vector<Workload> pi_workloads(std::uint64_t seed) {
  return {small_requests(), mixed_text(), small_maps(), conversations(), generated(seed)};
}

Workload as_mux_items(const Workload& workload) {
  Workload items{workload.name, {}};
  const Layer& layer = mux::frame_layer(Side::client);
  for (const Value& message : workload.messages) {
    Value item = mux::make_item("stream-1", message["call"]);
    if (message.has("call") && layer.encode(item, {})) items.messages.push_back(std::move(item));
  }
  return items;
}

}  // namespace wireproof::bench
