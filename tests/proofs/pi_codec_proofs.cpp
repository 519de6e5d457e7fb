#include <algorithm>

#include "harness/pi/cbor.h"
#include "harness/pi/frame.h"
#include "harness/pi/layers.h"
#include "harness/runner/adapter_judge.h"
#include "tests/proofs/proof.h"

namespace wireproof::proofs {
namespace {

void for_each_part(Value& value, const std::function<void(Value&)>& edit) {
  edit(value);
  if (value.is_array()) {
    for (Value& item : value.edit_items()) for_each_part(item, edit);
  } else if (value.is_map()) {
    for (Value::Entry& entry : value.edit_entries()) for_each_part(entry.value, edit);
  }
}

// The reference, with its result changed afterwards.
Codec altering(std::function<void(const Vector&, CodecResult&)> alter) {
  return [alter = std::move(alter)](const Vector& vector) {
    CodecResult result = run_codec(vector);
    alter(vector, result);
    return result;
  };
}

// Accepts whatever the reference refuses under this one rule.
Proof overlooking(const std::string& rule, Operation operation = Operation::decode,
                  const std::string& cause = "") {
  return {.rule = rule,
          .name = "overlooked",
          .codec = altering([=](const Vector& vector, CodecResult& result) {
            const auto forgive = [&](std::optional<std::string>& error) {
              if (error && error->contains(cause.empty() ? rule : cause)) error.reset();
            };
            if (vector.operation != operation) return;
            forgive(result.error);
            for (StepResult& step : result.steps) forgive(step.error);
          })};
}

// Changes each part of a value before it is encoded.
Codec encoding(const std::function<void(Value&)>& edit) {
  return [edit](Vector vector) {
    if (vector.operation == Operation::encode) for_each_part(*vector.value, edit);
    return run_codec(vector);
  };
}

Codec refusing_cbor(const std::function<bool(const Bytes&, const Value&)>& dislikes) {
  return altering([dislikes](const Vector& vector, CodecResult& result) {
    const bool decodes_cbor = vector.operation == Operation::decode && vector.bytes;
    if (decodes_cbor && !result.error && dislikes(*vector.bytes, result.value))
      result.error = "disliked";
  });
}

// Starts again with a new decoder after each failure or end.
CodecResult recovering(const Vector& vector) {
  if (!vector.decodes_stream()) return run_codec(vector);
  CodecResult result;
  Vector rest = vector;
  while (!rest.steps.empty()) {
    std::size_t taken = 0;
    for (StepResult& step : run_codec(rest).steps) {
      const bool is_last = step.error || !rest.steps[taken].chunk;
      result.steps.push_back(std::move(step));
      ++taken;
      if (is_last) break;
    }
    rest.steps.erase(rest.steps.begin(), rest.steps.begin() + static_cast<std::ptrdiff_t>(taken));
  }
  return result;
}

void forget_between_chunks(const Vector& vector, CodecResult& result) {
  for (std::size_t i = 0; i < result.steps.size(); ++i) {
    Vector alone{
        .layer = vector.layer, .limits = vector.limits, .steps = {{vector.steps[i].chunk}}};
    result.steps[i] = run_codec(alone).steps[0];
  }
}

void delay_failure(const Vector& /*vector*/, CodecResult& result) {
  for (StepResult& step : result.steps) {
    if (!step.items.empty()) step.error.reset();
  }
}

// Memory is measured from outside, so this fault needs a process of its own.
std::vector<std::string> judge_a_greedy_decoder() {
  AdapterJudge judge({{"python3", "-c", R"(
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {"protocol": 1, "name": "greedy", "capabilities": ["pi-cbor.decode"]}
    if request["op"] != "hello":
        reply = {"error": len(b"x" * (300 << 20))}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
)"}});
  const Suite suite = Suite::built_in();
  const Case& measured = *std::ranges::find_if(suite.cases(), [](const Case& each) {
    return each.rules[0] == "pi.cbor.bounded-cost" && each.id.starts_with("pi/cbor/");
  });
  std::vector<std::string> blamed;
  judge.judge(Selection{&measured}, [&](const Case& /*judged*/, const CaseResult& result) {
    if (result.defect) blamed.push_back(result.defect->rule);
  });
  return blamed;
}

std::vector<Proof> cbor_proofs() {
  std::vector<Proof> proofs = {
      {.rule = "pi.cbor.bounded-cost", .name = "greedy", .blamed_rules = judge_a_greedy_decoder},
      overlooking("pi.cbor.encode-refuses", Operation::encode, "pi.cbor."),
      {.rule = "pi.cbor.one-number-type",
       .name = "floats_are_never_integers",
       .codec = refusing_cbor([](const Bytes& bytes, const Value& value) {
         return bytes[0] == '\xfb' && value.is_integer();
       })},
      {.rule = "pi.cbor.long-heads",
       .name = "only_shortest",
       .codec = refusing_cbor([](const Bytes& bytes, const Value& value) {
         return pi::cbor_layer().encode_unchecked(value) != bytes;
       })},
      {.rule = "pi.cbor.bytes",
       .name = "refused",
       .codec = refusing_cbor(
           [](const Bytes& /*bytes*/, const Value& value) { return value.is_bytes(); })},
      {.rule = "pi.cbor.encode-shortest",
       .name = "wide_integers",
       .codec = altering([](const Vector& vector, CodecResult& result) {
         if (vector.operation != Operation::encode || vector.value->integer() <= 0) return;
         pi::append_cbor_head(result.bytes.erase(), pi::Major::positive, vector.value->integer(),
                              8);
       })},
      {.rule = "pi.cbor.encode-keeps", .name = "drops_null", .codec = encoding([](Value& part) {
                                                               if (part.is_map())
                                                                 std::erase_if(
                                                                     part.edit_entries(),
                                                                     [](const Value::Entry& entry) {
                                                                       return entry.value.is_null();
                                                                     });
                                                             })},
      {.rule = "pi.cbor.key-order", .name = "reversed", .codec = encoding([](Value& part) {
                                                          if (part.is_map())
                                                            std::ranges::reverse(
                                                                part.edit_entries());
                                                        })},
  };
  for (const char* rule : {"single-item", "definite", "no-tags", "simple", "safe-integer", "finite",
                           "utf8", "map-keys", "depth", "container-length", "byte-length"}) {
    proofs.push_back(overlooking(std::string("pi.cbor.") + rule));
  }
  return proofs;
}

std::vector<Proof> frame_proofs() {
  return {
      overlooking("pi.frame.limit"),
      overlooking("pi.frame.truncated"),
      {.rule = "pi.frame.terminal", .name = "recovers", .codec = recovering},
      {.rule = "pi.frame.chunking",
       .name = "forgets_between_chunks",
       .codec = altering(forget_between_chunks)},
      {.rule = "pi.frame.prefix",
       .name = "little_endian",
       .codec = altering([](const Vector& /*vector*/, CodecResult& result) {
         if (!result.bytes.empty())
           std::reverse(result.bytes.begin(), result.bytes.begin() + pi::kFrameHeaderSize);
       })},
      {.rule = "pi.frame.empty",
       .name = "dropped",
       .codec = altering([](const Vector& /*vector*/, CodecResult& result) {
         for (StepResult& step : result.steps) std::erase(step.items, Value::of_bytes(""));
       })},
      {.rule = "pi.frame.no-alias",
       .name = "shares_the_buffer",
       .codec = altering([](const Vector& /*vector*/, CodecResult& result) {
         for (StepResult& step : result.steps) {
           for (Value& item : step.items)
             item = Value::of_bytes(Bytes(item.bytes().size(), '\xaa'));
         }
       })},
      {.rule = "pi.frame.before-failure",
       .name = "dropped",
       .codec = altering([](const Vector& /*vector*/, CodecResult& result) {
         for (StepResult& step : result.steps) {
           if (step.error) step.items.clear();
         }
       })},
      {.rule = "pi.frame.before-failure",
       .name = "delivered_first",
       .codec = altering(delay_failure)},
  };
}

std::vector<Proof> envelope_proofs() {
  std::vector<Proof> proofs = {
      overlooking("pi.envelope.encode", Operation::encode, "pi.envelope."),
      {.rule = "pi.envelope.sticky-failure", .name = "recovers", .codec = recovering},
      {.rule = "pi.envelope.error-length",
       .name = "quotes_its_input",
       .codec = altering([](const Vector& vector, CodecResult& result) {
         for (StepResult& step : result.steps) {
           if (step.error) *step.error += vector.wire_bytes();
         }
       })},
  };
  for (const char* rule : {"client-hello", "request", "cancel", "server-hello", "hello-error",
                           "response", "service-update", "attachment", "direction"}) {
    proofs.push_back(overlooking(std::string("pi.envelope.") + rule));
  }
  return proofs;
}

const bool kPiCodecProofs =
    add_proofs(cbor_proofs()) && add_proofs(frame_proofs()) && add_proofs(envelope_proofs());

}  // namespace
}  // namespace wireproof::proofs
