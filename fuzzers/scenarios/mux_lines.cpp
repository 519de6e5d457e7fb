#include "fuzzers/scenarios/mux_lines.h"

#include "fuzzers/generators/generators.h"
#include "fuzzers/generators/values.h"
#include "harness/mux/frame.h"
#include "harness/script/script.h"

namespace wireproof::scenarios::mux_lines {

using generators::Choices;

Lines start_lines(Choices& setup, std::string_view rule) {
  Lines lines;
  lines.add("rules {}", rule);
  lines.add("deliver {}", setup.among({"whole", "joined", "joined", "split"}));
  return lines;
}

Value random_item(Choices& action) {
  const std::uint64_t kind = action.below(4);
  if (kind < 2) return action.below(256);
  Choices wide = Choices::from_seed(action.bits(32));
  if (kind == 2) return generators::random_name(wide);
  return generators::random_value(wide, {.negative_zero = false});
}

std::string random_fatal_message(Choices& action, Side sender) {
  const std::uint64_t kind = action.below(8);
  if (kind == 0) return "{}";
  Choices wide = Choices::from_seed(action.bits(32));
  if (kind == 1) return write_event({EventKind::binary, generators::random_bytes(wide)});
  while (true) {
    Vector vector = generators::generate_vector(wide, mux::frame_layer(sender));
    if (vector.verdict == Verdict::reject && vector.operation == Operation::decode) {
      return write_event(Event::data(std::move(*vector.bytes)));
    }
  }
}

std::size_t pick_recent(Choices& action, std::size_t count) {
  return count - 1 - (action.one_in(2) ? action.below(count) : 0);
}

}  // namespace wireproof::scenarios::mux_lines
