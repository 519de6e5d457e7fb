#include "fuzzers/generators/pi_messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "fuzzers/generators/pi_items.h"
#include "fuzzers/generators/values.h"
#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/pi/envelope.h"

namespace wireproof::generators {
namespace {

constexpr std::string_view kDirectionRule = "pi.envelope.direction";
constexpr std::string_view kServerIdForm = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
constexpr std::size_t kDeepestPayload = pi::kMaxDepth.standard - 1;

// The characters that a place of kServerIdForm allows.
std::string_view allowed_at(std::size_t place) {
  if (kServerIdForm[place] == 'x') return "0123456789abcdef";
  return kServerIdForm[place] == 'y' ? "89ab" : kServerIdForm.substr(place, 1);
}

std::string broken_server_id(Choices& choices, std::string id) {
  const std::size_t place = choices.one_in(3) ? choices.among({14, 19}) : choices.below(id.size());
  switch (choices.below(4)) {
    case 0:
      return id + choices.among({'\n', '\0', ' ', '0'});
    case 1:
      return id.erase(place, 1);
    case 2:
      return id.insert(place, 1, choices.among({'0', '-', '\n'}));
    default:
      std::string others = "0123456789abcdefABCDEFg/:`-_ ";
      std::erase_if(others, [&](char other) { return allowed_at(place).contains(other); });
      id[place] = choices.pick(others);
      return id;
  }
}

Value random_route(Choices& choices) {
  return Value::map({{"serverId", random_server_id(choices)},
                     {"sessionId", random_name(choices)},
                     {"attachmentId", random_name(choices)}});
}

Value random_failure(Choices& choices) {
  return Value::map({{"code", random_name(choices)}, {"message", random_text(choices)}});
}

Value random_payload(Choices& choices) {
  if (!choices.one_in(16)) return random_value(choices);
  const Value leaf = random_value(choices, {.most_depth = 0});
  return nest_randomly(choices, leaf, kDeepestPayload - choices.size(kDeepestPayload));
}

Value random_client_message(Choices& choices) {
  if (choices.one_in(5)) {
    const std::int64_t version = choices.one_in(2) ? std::abs(random_integer(choices)) : 8;
    return Value::map({{"type", "hello"}, {"version", version}});
  }
  const bool cancels = choices.one_in(3);
  Value message =
      Value::map({{"type", cancels ? "cancel" : "request"}, {"id", random_name(choices)}});
  message.set("target", choices.one_in(2) ? random_route(choices)
                                          : Value::map({{"serverId", random_server_id(choices)}}));
  if (!cancels) message.set("call", random_payload(choices));
  return message;
}

Value random_response(Choices& choices) {
  Value message =
      Value::map({{"type", "response"}, {"id", random_name(choices)}, {"ok", !choices.one_in(3)}});
  if (!message["ok"].is_true()) {
    message.set("error", random_failure(choices));
  } else if (!choices.one_in(4)) {
    message.set("result", random_payload(choices));
  }
  return message;
}

Value random_server_message(Choices& choices) {
  switch (choices.below(7)) {
    case 0:
      return Value::map(
          {{"type", "hello"}, {"version", 8}, {"serverId", random_server_id(choices)}});
    case 1:
      return Value::map({{"type", "hello_error"}, {"error", random_failure(choices)}});
    case 2:
      return Value::map({{"type", "service_update"},
                         {"subscriptionId", random_name(choices)},
                         {"update", random_payload(choices)}});
    case 3:
      return Value::map({{"type", "attachment"},
                         {"attachment", choices.one_in(4) ? Value() : random_route(choices)}});
    default:
      return random_response(choices);
  }
}

std::string envelope_rule(const Value& message, Side from) {
  std::string name = message["type"].text();
  if (name == "hello") name = fmt::format("{}-hello", name_of(from));
  std::ranges::replace(name, '_', '-');
  return "pi.envelope." + name;
}

bool is_payload_key(std::string_view key) {
  return key == "call" || key == "result" || key == "update";
}

// Null if the message has none.
Value* payload_of(Value& message) {
  for (auto& [key, member] : message.edit_entries()) {
    if (is_payload_key(key)) return &member;
  }
  return nullptr;
}

// The envelope itself, or its target, error or attachment.
Value& random_schema_map(Choices& choices, Value& message) {
  for (auto& [key, member] : message.edit_entries()) {
    if (member.is_map() && !is_payload_key(key) && choices.one_in(2)) return member;
  }
  return message;
}

Value broken_version(Choices& choices, Side from) {
  if (choices.one_in(3)) return random_fraction(choices);
  const std::int64_t version = random_integer(choices);
  if (from == Side::server) return version == pi::kProtocolVersion ? 7 : version;
  return version == 0 ? -1 : -std::abs(version);
}

// A value that the schema does not allow for this entry.
Value broken_member(Choices& choices, const Value::Entry& entry, Side from) {
  const auto& [key, member] = entry;
  if (!choices.one_in(3)) {
    if (key == "serverId") return broken_server_id(choices, member.text());
    if (key == "version") return broken_version(choices, from);
    if (key == "ok") return !member.is_true();
  }
  if (member.is_text() && key != "message" && choices.one_in(3)) return "";
  Value other = random_other_kind(choices, member, {.byte_strings = true});
  return key == "attachment" && other.is_null() ? Value(false) : other;
}

// Each of these gives a valid sample one fault.

void break_message_keys(Choices& choices, Sample& sample, Side /*from*/) {
  Value& map = random_schema_map(choices, sample.value);
  const std::string_view optional_key = map["ok"].is_true() ? "result" : "type";
  const std::string fault =
      break_keys(choices, map, optional_key,
                 {"id", "target", "call", "version", "serverId", "sessionId", "attachmentId", "ok",
                  "result", "error", "update", "details", "__proto__"});
  sample.label.reason =
      fmt::format("The {} {}.", &map == &sample.value ? "envelope" : "inner map", fault);
}

void break_message_member(Choices& choices, Sample& sample, Side from) {
  std::vector<Value::Entry*> entries;
  for (Value::Entry& entry : random_schema_map(choices, sample.value).edit_entries()) {
    if (entry.key != "type" && !is_payload_key(entry.key)) entries.push_back(&entry);
  }
  Value::Entry& entry = *choices.pick(entries);
  entry.value = broken_member(choices, entry, from);
  sample.label.reason =
      fmt::format("\"{}\" cannot be {} here.", entry.key, printable(preview(entry.value, 60)));
}

void break_message_type(Choices& choices, Sample& sample, Side from) {
  const std::string own_rule = sample.label.rules.front();
  const Value type = sample.value["type"];
  sample.label = {{std::string(kDirectionRule), own_rule},
                  fmt::format("The message has no type that a {} sends.", name_of(from))};
  switch (choices.below(5)) {
    case 0:
      sample.value = random_pi_message(choices, from == Side::client ? Side::server : Side::client);
      sample.label = {{std::string(kDirectionRule)}, "The message is one of the other side's."};
      if (sample.value["type"].text() == "hello") {
        sample.label.rules.push_back(envelope_rule(sample.value, from));
      }
      break;
    case 1:
      sample.value = random_other_kind(choices, sample.value, {.byte_strings = true});
      sample.label = {{std::string(kDirectionRule)},
                      fmt::format("The message is {}, not a map.", describe_kind(sample.value))};
      break;
    case 2:
      sample.value.erase("type");
      break;
    case 3:
      sample.value.set("type", random_other_kind(choices, type, {.byte_strings = true}));
      break;
    default:
      sample.value.set("type", type.text() + choices.among({'s', ' ', '\0', '\n'}));
  }
}

void break_message_payload(Choices& choices, Sample& sample, Side from) {
  Value* const payload = payload_of(sample.value);
  if (payload == nullptr) {
    break_message_member(choices, sample, from);
    return;
  }
  *payload = random_value(choices);  // shallow, so that a bad item adds no second fault
  if (choices.one_in(4)) {
    const Value bytes = Value::of_bytes(random_bytes(choices));
    random_part(choices, *payload) = bytes;
    sample.label.reason = "The payload holds a byte string.";
  } else if (choices.one_in(6)) {
    *payload = nest_randomly(choices, 0, kDeepestPayload + 1 + choices.size(8));
    sample.label = {{"pi.cbor.depth"}, "With its envelope, the payload is more than 64 deep."};
  } else {
    break_cbor(choices, sample, *payload);
  }
}

constexpr std::array kMessageFaults = {
    break_message_keys,    break_message_keys,    break_message_member, break_message_member,
    break_message_payload, break_message_payload, break_message_type};

Sample plain_pi_message(Choices& choices, Side from) {
  Sample sample{.value = random_pi_message(choices, from)};
  sample.label = label_pi_message(sample.value, from);
  return sample;
}

}  // namespace

std::string random_server_id(Choices& choices) {
  std::string id;
  for (std::size_t place = 0; place < kServerIdForm.size(); ++place) {
    const std::string_view allowed = allowed_at(place);
    id += choices.pick(allowed);
  }
  return id;
}

Value random_pi_message(Choices& choices, Side from) {
  Value message =
      from == Side::client ? random_client_message(choices) : random_server_message(choices);
  if (choices.one_in(3)) shuffle_keys(choices, message);
  return message;
}

Label label_pi_message(const Value& valid_message, Side from) {
  return {{envelope_rule(valid_message, from)},
          fmt::format("The {} message breaks no rule.", valid_message["type"].text())};
}

Sample valid_pi_message(Choices& choices, Side from) {
  Sample sample = plain_pi_message(choices, from);
  if (sample.value.has("version") && choices.one_in(3)) {
    sample.value.set("version", sample.value["version"].number());
  }
  if (choices.one_in(4)) {
    sample.wire = write_long_heads(choices, sample.value);
    sample.label.rules.emplace_back("pi.cbor.long-heads");
  }
  return sample;
}

Sample broken_pi_message(Choices& choices, Side from) {
  Sample sample = plain_pi_message(choices, from);
  sample.valid = false;
  choices.pick(kMessageFaults)(choices, sample, from);
  return sample;
}

}  // namespace wireproof::generators
