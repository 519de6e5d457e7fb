#include "fuzzers/campaign/adapter_subject.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/text.h"

namespace wireproof::fuzz {
namespace {

// With a space in place of all that is in quotes or brackets.
std::string without_quotations(std::string_view message) {
  std::string kept;
  bool is_quoted = false;
  int nesting = 0;
  for (std::size_t i = 0; i < message.size(); ++i) {
    const char character = message[i];
    if (character == '\\') ++i;
    if (character == '"') is_quoted = !is_quoted;
    if (!is_quoted && (character == '{' || character == '[')) ++nesting;
    if (!is_quoted && (character == '}' || character == ']')) --nesting;
    kept += is_quoted || nesting > 0 ? ' ' : character;
  }
  return kept;
}

}  // namespace

std::string slug_of(std::string_view message) {
  constexpr std::size_t kLongestSlug = 60;
  std::string slug;
  bool is_in_number = false;  // of any base
  for (const char each :
       without_quotations(message.substr(0, std::min<std::size_t>(message.find('\n'), 2000)))) {
    if (slug.size() == kLongestSlug) break;
    const auto character = static_cast<unsigned char>(each);
    is_in_number = std::isdigit(character) != 0 || (is_in_number && std::isalpha(character) != 0);
    if (std::isalpha(character) != 0 && !is_in_number) {
      slug += static_cast<char>(std::tolower(character));
    } else if (!slug.empty() && !slug.ends_with('-')) {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug.empty() ? "unnamed" : slug;
}

void AdapterSubject::restart() {
  try {
    judge_.adapter().fail(Outcome::crash, "it was replaced");
  } catch (const CandidateFailure&) {
    judge_.adapter();
  }
}

std::optional<std::vector<std::uint32_t>> AdapterSubject::take_coverage() {
  constexpr std::size_t kMostBlocks = 1U << 20U;
  constexpr std::chrono::seconds kPatience(10);
  if (!judge_.profile().offers("coverage")) return std::nullopt;
  std::vector<std::uint32_t> blocks;
  try {
    const Value reply = judge_.adapter().call(Value::map({{"op", "coverage"}}), kPatience);
    for (const Value& block : reply["blocks"].items()) {
      if (blocks.size() < kMostBlocks) blocks.push_back(block.integer());
    }
  } catch (const CandidateFailure&) {
    return std::nullopt;
  }
  return blocks;
}

std::string AdapterSubject::crash_slug(const Defect& defect) {
  constexpr std::string_view kReported = "it crashed: ";
  if (defect.message.starts_with(kReported))
    return slug_of(defect.message.substr(kReported.size()));
  for (const std::string_view mark : {"panic", "Error:", "ERROR:", "Exception", "ssertion"}) {
    const std::size_t at = defect.standard_error.find(mark);
    if (at == std::string::npos) continue;
    return slug_of(defect.standard_error.substr(defect.standard_error.rfind('\n', at) + 1));
  }
  return slug_of(defect.message.substr(0, defect.message.find(" at or after")));
}

std::unique_ptr<Subject> adapter_subject(const Target& target, const AdapterOptions& options) {
  if (target.codec == nullptr && target.scenario == nullptr) return nullptr;
  std::unique_ptr<AdapterSubject> subject = target.codec != nullptr
                                                ? codec_subject(*target.codec, options)
                                                : role_subject(*target.scenario, options);
  return subject->has_work() ? std::move(subject) : nullptr;
}

}  // namespace wireproof::fuzz
