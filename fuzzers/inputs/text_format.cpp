#include "fuzzers/inputs/text_format.h"

#include "fuzzers/generators/values.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof::fuzz {
namespace {

// The run of text around a random place that holds none of the separators.
std::string_view random_token(Choices& choices, std::string_view text,
                              std::string_view separators) {
  const std::size_t at = choices.below(text.size());
  const std::size_t start = at == 0 ? 0 : text.find_last_of(separators, at - 1) + 1;
  return text.substr(start, text.find_first_of(separators, at) - start);
}

}  // namespace

TextFormat::TextFormat(Seeder seeder, std::string_view tokens)
    : seeder_(seeder), tokens_(split_words(tokens)) {
  tokens_.insert(tokens_.end(),
                 {"\n", "\r\n", " ", "\t", "#", "\xef\xbb\xbf", "\xff\xfe", "-1", "99999999999"});
}

Bytes TextFormat::mutate(Choices& choices, std::string_view original,
                         std::string_view other) const {
  constexpr std::string_view kPunctuation = " \n,:()[]{}";
  Bytes input(original);
  const auto replace = [&](std::string_view separators, const Bytes& replacement) {
    const std::string_view token = random_token(choices, input, separators);
    input.replace(token.data() - input.data(), choices.one_in(4) ? 0 : token.size(), replacement);
  };
  for (std::size_t left = choices.between(1, 2); left > 0; --left) {
    switch (choices.below(6)) {
      case 0:
        replace("\n", choices.one_in(3) ? "" : Bytes(random_token(choices, other, "\n")) + "\n");
        break;
      case 1:
        replace(kPunctuation, Bytes(random_token(choices, other, kPunctuation)));
        break;
      case 2:
        replace(kPunctuation, choices.pick(tokens_));
        break;
      case 3:
        replace(kPunctuation, to_json(generators::random_value(
                                  choices, {.byte_strings = true, .most_depth = 2})));
        break;
      default:
        mutate_bytes(choices, input, other, tokens_);
    }
  }
  return input;
}

}  // namespace wireproof::fuzz
