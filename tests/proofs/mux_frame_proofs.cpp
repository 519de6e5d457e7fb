#include "harness/mux/json_reader.h"
#include "tests/proofs/proof.h"

namespace wireproof::proofs::mux_frame {
namespace {

// The reference, reading each text only after `mend` has been at it.
Proof forgiving(std::string rule, std::string name, std::string_view fault, std::string_view mend) {
  return {.rule = std::move(rule), .name = std::move(name), .codec = [=](Vector vector) {
            const bool decodes = vector.operation == Operation::decode;
            const std::size_t at = decodes ? vector.bytes->find(fault) : std::string::npos;
            if (at != std::string::npos) vector.bytes->replace(at, fault.size(), mend);
            return run_codec(vector);
          }};
}

CodecResult null_as_absent(const Vector& vector) {
  CodecResult result = run_codec(vector);
  if (result.value.is_map() && result.value["value"].is_null()) result.value.erase("value");
  return result;
}

CodecResult taking_corners(const Vector& vector) {
  CodecResult result = run_codec(vector);
  if (vector.verdict == Verdict::either) result.error.reset();
  return result;
}

CodecResult refusing_corners(const Vector& vector) {
  CodecResult result = run_codec(vector);
  if (mux::has_json_corner(result.value)) result.error = "a corner";
  return result;
}

const bool kAdded = add_proofs({
    forgiving("mux.frame.shape", "extra_key", R"(,"extra":1)", ""),
    forgiving("mux.frame.shape", "any_case", "STREAMID", "streamId"),
    forgiving("mux.frame.ids", "empty_id", R"("streamId":"")", R"("streamId":"a")"),
    forgiving("mux.frame.ids", "normalised", R"(e\u0301)", "\u00e9"),
    forgiving("mux.frame.json", "skips_bom", "\xef\xbb\xbf", ""),
    forgiving("mux.frame.json", "trailing_comma", ",}", "}"),
    forgiving("mux.frame.lossless", "integer_zero", ":-0}", ":0}"),
    {.rule = "mux.frame.absent-value", .name = "null_as_absent", .codec = null_as_absent},
    {.rule = "mux.frame.json-corners", .name = "taken", .codec = taking_corners},
    {.rule = "mux.frame.json-corners", .name = "refused", .codec = refusing_corners},
});

}  // namespace
}  // namespace wireproof::proofs::mux_frame
