#include "fuzzers/campaign/codec_features.h"

#include <bit>
#include <cmath>

#include "fuzzers/campaign/subject.h"

namespace wireproof::fuzz {
namespace {

class FeatureList {
 public:
  explicit FeatureList(const Vector& vector)
      : codec_(hash_of(vector.layer->name()) + static_cast<unsigned>(vector.operation)) {}

  void add(std::initializer_list<std::uint64_t> parts) {
    std::uint64_t hash = codec_;
    for (const std::uint64_t part : parts) hash = std::rotl((hash ^ part) * 0x9e3779b97f4a7c15, 31);
    if (features_.empty() || features_.back() != static_cast<std::uint32_t>(hash))
      features_.push_back(hash);
  }

  void add_value(const Value& value) {
    add({1, scale(measure(value).depth)});
    // Only a message has a type, and its keys tell the arms of its union.
    if (value["type"].is_text())
      add({2, hash_of(value["type"].text()) % 16, scale(value.entries().size())});
    add_part(value, Value::Kind::null);
  }

  static std::uint64_t scale(std::uint64_t amount) { return std::bit_width(amount); }
  std::vector<std::uint32_t> take() { return std::move(features_); }

 private:
  void add_part(const Value& part, Value::Kind parent) {
    const std::size_t length =
        part.text().size() + part.bytes().size() + part.items().size() + part.entries().size();
    const std::uint64_t magnitude =
        part.is_integer() ? (scale(std::abs(part.integer() / 2)) / 4) + 1 : 0;
    add({3, static_cast<unsigned>(parent), static_cast<unsigned>(part.kind()),
         (scale(length) + 1) / 2, magnitude});
    for (const Value& element : part.items()) add_part(element, part.kind());
    for (const Value::Entry& entry : part.entries()) add_part(entry.value, part.kind());
  }

  std::uint64_t codec_;
  std::vector<std::uint32_t> features_;
};

}  // namespace

std::vector<std::uint32_t> features_of(const Question& question) {
  const Vector& vector = question.vector;
  FeatureList features(vector);
  if (const std::optional<Fault>& fault = question.fault) {
    features.add({4, hash_of(fault->rule), hash_of(slug_of(fault->message))});
    features.add({5, hash_of(fault->rule), FeatureList::scale(fault->offset) / 2});
  } else if (vector.value) {
    features.add_value(*vector.value);
  }
  for (const Value::Entry& limit : vector.limits.entries()) {
    features.add({6, hash_of(limit.key), static_cast<unsigned>(vector.verdict)});
  }
  features.add({7, FeatureList::scale(vector.steps.size())});
  for (const Step& step : vector.steps) {
    features.add({8, step.chunk ? 1 + (FeatureList::scale(step.chunk->size()) / 3) : 0,
                  FeatureList::scale(step.items.size()) / 2, step.fails ? 1U : 0U});
    if (!step.items.empty()) features.add_value(step.items.back());
  }
  return features.take();
}

}  // namespace wireproof::fuzz
