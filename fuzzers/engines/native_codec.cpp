#include "fuzzers/engines/native_codec.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "fuzzers/inputs/oracle.h"
#include "fuzzers/targets/target.h"
#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/runner/vector_judge.h"
#include "reports/details.h"

struct wireproof_call {
  const wireproof::Vector& vector;
  // With the bytes of each, if it has any.
  std::vector<std::pair<wireproof_token, wireproof::Bytes>> emitted{};
  wireproof::Bytes written{};
};

extern "C" size_t wireproof_limit(const wireproof_call* call, const char* name) {
  for (const wireproof::LimitSpec& limit : call->vector.layer->limits()) {
    if (limit.name == name) return limit.in(call->vector.limits);
  }
  fmt::print(stderr, "wireproof_limit: this layer has no limit \"{}\"\n", name);
  std::abort();
}

extern "C" void wireproof_emit(wireproof_call* call, wireproof_token token) {
  const bool is_string = token.kind == WIREPROOF_TEXT || token.kind == WIREPROOF_BYTES;
  call->emitted.emplace_back(
      token, wireproof::Bytes(token.data, token.data + (is_string ? token.size : 0)));
}

extern "C" void wireproof_write(wireproof_call* call, const uint8_t* data, size_t size) {
  call->written.append(data, data + size);
}

namespace wireproof::fuzz {
namespace {

using Emitted = std::span<std::pair<wireproof_token, Bytes>>;

Value take_value(Emitted& tokens, std::size_t depth) {
  require(!tokens.empty() && depth < kMaxValueDepth, "the emitted tokens make whole values");
  auto& [token, bytes] = tokens.front();
  tokens = tokens.subspan(1);
  if (token.kind == WIREPROOF_BOOLEAN) return token.integer != 0;
  if (token.kind == WIREPROOF_INTEGER) return token.integer;
  if (token.kind == WIREPROOF_REAL) return token.real;
  if (token.kind == WIREPROOF_TEXT) return std::move(bytes);
  if (token.kind == WIREPROOF_BYTES) return Value::of_bytes(std::move(bytes));
  if (token.kind == WIREPROOF_NULL) return {};
  Value container = token.kind == WIREPROOF_MAP ? Value::map() : Value::array();
  for (std::size_t i = 0; i < token.size; ++i) {
    Value first = take_value(tokens, depth + 1);
    if (container.is_array()) {
      container.edit_items().push_back(std::move(first));
    } else {
      container.edit_entries().push_back({first.text(), take_value(tokens, depth + 1)});
    }
  }
  return container;
}

Value::Array take_values(wireproof_call& call) {
  Value::Array values;
  for (Emitted tokens(call.emitted); !tokens.empty();) values.push_back(take_value(tokens, 0));
  call.emitted.clear();
  return values;
}

wireproof_token string_token(wireproof_kind kind, std::string_view bytes) {
  return {.kind = kind,
          .data = reinterpret_cast<const std::uint8_t*>(bytes.data()),
          .size = bytes.size()};
}

void append_tokens(std::vector<wireproof_token>& tokens, const Value& value) {
  static_assert(static_cast<int>(Value::Kind::map) == WIREPROOF_MAP);
  wireproof_token token = string_token(static_cast<wireproof_kind>(value.kind()),
                                       value.is_text() ? value.text() : value.bytes());
  token.integer = value.is_true() ? 1 : value.integer();
  token.real = value.number();
  token.size += value.items().size() + value.entries().size();
  tokens.push_back(token);
  for (const Value& element : value.items()) append_tokens(tokens, element);
  for (const auto& [key, member] : value.entries()) {
    tokens.push_back(string_token(WIREPROOF_TEXT, key));
    append_tokens(tokens, member);
  }
}

// In a block of their own that is freed at once, so that a sanitizer sees any read past or after.
bool give_bytes(std::string_view bytes,
                const std::function<bool(const std::uint8_t*, std::size_t)>& take) {
  const auto copy = std::make_unique<std::uint8_t[]>(bytes.size());
  std::ranges::copy(bytes, copy.get());
  return take(copy.get(), bytes.size());
}

std::optional<std::string> refusal_unless(bool is_taken) {
  return is_taken ? std::nullopt : std::optional<std::string>("it returned false");
}

CodecResult run_native(const wireproof_codec& codec, const Vector& vector) {
  wireproof_call call{vector};
  CodecResult result;
  if (vector.operation == Operation::encode) {
    std::vector<wireproof_token> tokens;
    append_tokens(tokens, *vector.value);
    result.error = refusal_unless(codec.encode(&call, tokens.data(), tokens.size()));
    result.bytes = std::move(call.written);
  } else if (!vector.decodes_stream()) {
    result.error = refusal_unless(give_bytes(*vector.bytes, std::bind_front(codec.decode, &call)));
    if (result.error) return result;
    Value::Array values = take_values(call);
    require(values.size() == 1, "a whole layer emits one value");
    result.value = std::move(values[0]);
  } else {
    const std::unique_ptr<void, void (*)(void*)> decoder(codec.open(&call), codec.close);
    for (const Step& step : vector.steps) {
      const bool is_taken =
          step.chunk ? give_bytes(*step.chunk, std::bind_front(codec.push, &call, decoder.get()))
                     : codec.end(decoder.get());
      // A refusal may come in the middle of a value.
      if (!is_taken) call.emitted.clear();
      result.steps.push_back({take_values(call), refusal_unless(is_taken)});
    }
  }
  return result;
}

}  // namespace

const wireproof_codec* native_codec_for(const wireproof_codec* codecs, const CodecInput& input) {
  for (const wireproof_codec* codec = codecs; codec->layer != nullptr; ++codec) {
    const bool has_operation = input.operation == Operation::encode ? codec->encode != nullptr
                               : input.is_stream()                  ? codec->push != nullptr
                                                                    : codec->decode != nullptr;
    if (has_operation && codec->layer == input.layer->name()) return codec;
  }
  return nullptr;
}

void check_native_codec(const wireproof_codec& codec, CodecInput input) {
  const std::vector<std::string> limits = split_words(codec.limits != nullptr ? codec.limits : "");
  std::erase_if(input.limits.edit_entries(), [&](const Value::Entry& limit) {
    return std::ranges::count(limits, limit.key) == 0;
  });
  std::optional<Question> question = question_for(input);
  if (!question) return;
  const Trial trial(std::move(question->vector));
  const std::optional<Defect> defect = trial.judge(run_native(codec, trial.input()));
  if (!defect || defect->outcome == Outcome::warn) return;
  throw BrokenInvariant(fmt::format("{} in {}.{}\n{}", defect->rule, codec.layer,
                                    name_of(input.operation),
                                    format_details(details_of(*defect, trial.input().reason, ""))));
}

}  // namespace wireproof::fuzz
