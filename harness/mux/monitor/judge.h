#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/core/monitor.h"
#include "harness/mux/frame.h"
#include "harness/mux/json_reader.h"

namespace wireproof::mux {

// A rule that one side broke, or would break by sending nothing more.
struct Breach {
  std::string_view rule;
  std::string message;
  ConnectionId connection = 0;  // of a debt
};

using Ruling = std::optional<Breach>;

// A message that a correct reader may take or refuse.
inline bool is_doubtful(const Observation& seen) {
  if (seen.kind == EventKind::invalid) return seen.fault.rule == kJsonCornersRule;
  return seen.kind == EventKind::message && has_json_corner(seen.value);
}

// A message that every correct reader refuses.
inline bool is_fatal(const Observation& seen) {
  return seen.kind == EventKind::binary || (seen.kind == EventKind::invalid && !is_doubtful(seen));
}

inline bool ends_socket(const Observation& seen) {
  return seen.kind == EventKind::close || seen.kind == EventKind::refuse;
}

inline bool carries(const Value& holder, const ItemValue& value) {
  return value ? holder.has("value") && holder["value"] == *value : !holder.has("value");
}

// Null in place of an absent value, or the reverse.
inline bool confuses_null(const Value& holder, const ItemValue& value) {
  return holder["value"].is_null() && (!value || value->is_null());
}

}  // namespace wireproof::mux
