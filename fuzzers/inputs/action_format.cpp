#include "fuzzers/inputs/action_format.h"

#include <algorithm>
#include <memory>

#include "fuzzers/scenarios/scenario.h"

namespace wireproof::fuzz {
namespace {

using scenarios::kMostActions;
using scenarios::kRecordBytes;

Bytes random_record(Choices& choices) {
  Bytes record(kRecordBytes, '\0');
  for (char& byte : record) byte = static_cast<char>(choices.bits(8));
  return record;
}

// Counts and histories need many actions of a few kinds, with nothing between that undoes them.
// So a run draws on a few templates, and varies only some of their bytes.
Bytes random_run(Choices& choices, std::size_t count) {
  std::vector<Bytes> templates(choices.among({1, 2, 3, 4, 6, 10, 200}));
  for (Bytes& record : templates) record = random_record(choices);
  const std::uint64_t varied = choices.one_in(2) ? ~0ULL : choices.bits(kRecordBytes);
  Bytes run;
  for (std::size_t i = 0; i < count; ++i) {
    Bytes record = choices.pick(templates);
    for (std::size_t at = 1; at < kRecordBytes; ++at) {
      if ((varied >> at & 1U) != 0) record[at] = static_cast<char>(choices.bits(8));
    }
    run += record;
  }
  return run;
}

std::size_t random_run_length(Choices& choices) {
  return 1 + choices.below(choices.among({4, 4, 12, 12, 40, 40, 120, 300}));
}

// Whole actions of the input, without its set-up.
std::string_view random_actions(Choices& choices, std::string_view input, std::size_t most) {
  const std::size_t records = input.size() / kRecordBytes;
  if (records < 2) return {};
  const std::size_t first = choices.between(1, records - 1);
  return input.substr(first * kRecordBytes,
                      choices.between(1, std::min(most, records - first)) * kRecordBytes);
}

void mutate_actions(Choices& choices, Bytes& input, std::string_view other) {
  const std::size_t records = input.size() / kRecordBytes;
  const std::size_t at = kRecordBytes * (choices.one_in(3) ? records : choices.between(1, records));
  switch (choices.below(7)) {
    case 0:
    case 1:
      input.insert(at, random_run(choices, random_run_length(choices)));
      return;
    case 2:
      input.insert(at, random_actions(choices, other, kMostActions));
      return;
    case 3: {
      const std::string_view block = random_actions(choices, input, choices.between(1, 4));
      if (block.empty()) return;
      Bytes run;
      for (std::size_t left = random_run_length(choices); left > 0; --left) run += block;
      input.insert(block.data() - input.data(), run);
      return;
    }
    case 4:
      input.erase(at, kRecordBytes * (1 + choices.size(records)));
      return;
    case 5:
      input.replace(choices.one_in(3) ? 0 : at, kRecordBytes, random_record(choices));
      return;
    default:
      // An action reads its first bytes most.
      input[(kRecordBytes * choices.below(records)) + choices.size(kRecordBytes - 1)] =
          static_cast<char>(choices.bits(8));
  }
}

}  // namespace

std::vector<Bytes> ActionFormat::seeds(const Suite& /*suite*/) const {
  std::vector<Bytes> inputs(16);
  Choices choices = Choices::from_seed(0);
  for (Bytes& input : inputs) {
    for (int left = 24; left > 0; --left) input += random_record(choices);
  }
  return inputs;
}

Bytes ActionFormat::mutate(Choices& choices, std::string_view original,
                           std::string_view other) const {
  Bytes input(original);
  if (input.size() < kRecordBytes || choices.one_in(4)) {
    input = random_record(choices);
    for (std::size_t left = choices.between(1, 4); left > 0; --left) {
      input += random_run(choices, random_run_length(choices));
    }
  } else {
    input.resize(input.size() / kRecordBytes * kRecordBytes);
    for (std::size_t left = choices.between(1, 3); left > 0; --left)
      mutate_actions(choices, input, other);
  }
  input.resize(std::min(input.size(), (kMostActions + 1) * kRecordBytes));
  return input;
}

std::vector<Edit> ActionFormat::simplifications(const Bytes& input) const {
  std::vector<Edit> edits;
  const auto shared = std::make_shared<const Bytes>(input);
  const std::size_t actions = input.empty() ? 0 : (input.size() - 1) / kRecordBytes;
  const auto drop = [&](std::size_t start, std::size_t count) {
    edits.emplace_back(
        [=] { return Bytes(*shared).erase((start + 1) * kRecordBytes, count * kRecordBytes); });
  };
  const auto zero = [&](std::size_t start, std::size_t length) {
    length = std::min(length, input.size() - std::min(start, input.size()));
    if (length == 0) return;
    edits.emplace_back([=] { return Bytes(*shared).replace(start, length, length, '\0'); });
  };
  zero(0, kRecordBytes);
  for_each_range(actions, drop);
  for (std::size_t i = 1; i <= actions; ++i) drop(actions - i, 1);
  for (const std::size_t kept : {1, 2, 3, 5}) {
    for (std::size_t i = 0; i <= actions; ++i) zero((i * kRecordBytes) + kept, kRecordBytes - kept);
  }
  for (std::size_t i = 0; i <= actions; ++i) {
    for (std::size_t at = i == 0 ? 0 : 1; at < 5; ++at) zero((i * kRecordBytes) + at, 1);
  }
  return edits;
}

}  // namespace wireproof::fuzz
