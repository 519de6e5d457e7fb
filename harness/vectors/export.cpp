#include "harness/vectors/export.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/embedded.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

// A map takes three levels in the notation, so such a file is within the 64 of common JSON readers.
constexpr std::size_t kDeepestInMainFile = 16;
constexpr std::size_t kLargestInMainFile = 256U << 10U;

ValueExtent extent_of(const Vector& vector) {
  ValueExtent total{.string_bytes = vector.wire_bytes().size()};
  const auto add = [&](const Value& value) {
    const ValueExtent extent = measure(value);
    total.depth = std::max(total.depth, extent.depth);
    total.parts += extent.parts;
    total.string_bytes = std::max(total.string_bytes, extent.string_bytes);
  };
  if (vector.value) add(*vector.value);
  for (const Step& step : vector.steps) std::ranges::for_each(step.items, add);
  return total;
}

void append_step(std::string& out, const Step& step) {
  out += step.chunk ? fmt::format(R"({{"hex":"{}")", to_hex(*step.chunk)) : R"({"end":true)";
  out +=
      fmt::format(R"(,"items":{},"fails":{}}})", to_json(step.items, JsonStyle::exact), step.fails);
}

void append_exported(std::string& out, const Vector& vector) {
  Value limits = Value::map();
  for (const LimitSpec& limit : vector.layer->limits())
    limits.set(limit.name, limit.in(vector.limits));
  Value plain = Value::map({{"id", vector.id},
                            {"op", name_of(vector.operation)},
                            {"rules", Value::Array(vector.rules.begin(), vector.rules.end())},
                            {"reason", vector.reason},
                            {"verdict", name_of(vector.verdict)},
                            {"limits", limits}});
  if (vector.max_error_length) plain.set("maxErrorLength", *vector.max_error_length);
  if (vector.max_memory) plain.set("maxMemory", *vector.max_memory);
  if (vector.bytes) plain.set("hex", to_hex(*vector.bytes));
  append_json(out, plain, JsonStyle::plain);
  out.pop_back();  // the object goes on in another style
  if (vector.value) out += R"(,"value":)" + to_json(*vector.value, JsonStyle::exact);
  for (const Step& step : vector.steps) {
    out += &step == &vector.steps.front() ? R"(,"steps":[)" : ",";
    append_step(out, step);
  }
  out += vector.steps.empty() ? "}" : "]}";
}

}  // namespace

ExportedSet export_vectors(const Selection& selection, bool with_large) {
  ExportedSet set;
  for (const Case* each : selection) {
    if (each->script) continue;
    const Vector vector = each->vector();
    const ValueExtent extent = extent_of(vector);
    const bool is_large = extent.parts + extent.string_bytes > kLargestInMainFile;
    if (is_large && !with_large) {
      ++set.large_left_out;
      continue;
    }
    const std::string_view kind = is_large                            ? ".large"
                                  : extent.depth > kDeepestInMainFile ? ".deep"
                                                                      : "";
    std::string& file = set.files[fmt::format("{}{}.json", vector.layer->name(), kind)];
    file += file.empty()
                ? fmt::format(R"({{"$schema":"schema.json","format":1,"layer":"{}","vectors":[)",
                              vector.layer->name())
                : ",";
    append_exported(file += '\n', vector);
    ++set.count;
  }
  for (auto& [name, file] : set.files) file += "\n]}\n";
  set.files["schema.json"] = embedded_text("vectors/export.schema.json");
  return set;
}

}  // namespace wireproof
