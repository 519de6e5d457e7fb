#include <fmt/core.h>

#include <algorithm>

#include "fuzzers/inputs/text_format.h"
#include "fuzzers/targets/target.h"
#include "harness/candidate/adapter_json.h"
#include "harness/core/embedded.h"
#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/text.h"
#include "harness/runner/known_failures.h"
#include "harness/runner/vector_judge.h"
#include "harness/script/player.h"

namespace wireproof::fuzz {
namespace {

constexpr std::size_t kLongestTextSeed = 3000;

// A line of a few bytes may ask for 128 MiB, which is fair but leaves no time to search.
class SmallRecipes {
 public:
  SmallRecipes() = default;
  SmallRecipes(const SmallRecipes&) = delete;
  SmallRecipes& operator=(const SmallRecipes&) = delete;
  ~SmallRecipes() {
    max_recipe_bytes = bytes_;
    max_recipe_parts = parts_;
  }

 private:
  std::size_t bytes_ = std::exchange(max_recipe_bytes, 256U << 10U);
  std::size_t parts_ = std::exchange(max_recipe_parts, 20'000);
};

// Whether the file is taken. A parser's only way to refuse is an Error that names the place.
bool accepts(std::string_view file, const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const Error& error) {
    const std::string_view text = error.what();
    require(text.starts_with(file) || text.starts_with("vectors/"), "a refusal names the file");
    return false;
  }
}

// As an editor on Windows would save it.
std::string with_crlf(std::string_view text) {
  std::string saved = "\xef\xbb\xbf\r\n";
  for (const char character : text) saved += character == '\n' ? "\r\n" : std::string(1, character);
  return saved;
}

void check_scripts(std::string_view text) {
  const SmallRecipes small;
  std::vector<Script> scripts;
  const std::string file = "fuzz.script";
  const bool is_taken = accepts(file, [&] { scripts = parse_scripts(text, file); });
  if (!is_taken) return;
  require(parse_scripts(with_crlf(text), file).size() == scripts.size(),
          "line endings change nothing");
  if (scripts.empty()) return;
  // A script may be wrong about the reference, but playing it must end in a verdict or a refusal.
  scripts[0].deliveries.resize(1);
  accepts(file, [&] { judge_script_in_memory(scripts[0]); });
}

void check_vectors(std::string_view text) {
  const SmallRecipes small;
  Suite suite;
  if (!accepts("fuzz.jsonl", [&] { suite.add_text("fuzz.jsonl", std::string(text)); })) return;
  for (const Case& entry : suite.cases()) {
    const Vector vector = entry.vector();
    if (vector.value && measure(*vector.value).depth > kMaxValueDepth / 4) continue;
    const std::string written = write_vector(vector);
    require(write_vector(read_vector(parse_json(written))) == written,
            "a written vector reads back the same");
    judge_vector(vector, [](const Vector& input) { return run_codec(input); });
  }
}

void check_adapter_reply(std::string_view line) {
  Value reply;
  if (!accepts("", [&] { reply = read_adapter_line(line); })) return;
  const std::string written = write_adapter_line(reply);
  require(std::ranges::count(written, '\n') == 1 && written.ends_with('\n'),
          "a written line is one line");
  const Layer& whole = find_layer("pi-cbor");
  for (const Vector& asked :
       {Vector{.layer = &whole, .bytes = Bytes(1, '\0'), .value = 0},
        Vector{
            .layer = &whole, .operation = Operation::encode, .bytes = Bytes(1, '\0'), .value = 0},
        Vector{.layer = &find_layer("pi-frame"), .steps = {{Bytes()}, {}}}}) {
    const CodecResult result = read_codec_reply(asked, reply);
    require(result.crash || result.steps.size() == asked.steps.size(),
            "a reply has a result for each step");
    if (const std::optional<Defect> defect = Trial(asked).judge(result)) {
      require(is_utf8(printable(defect->message + defect->actual)),
              "a candidate's text can be shown");
    }
  }
}

void check_known_failures(std::string_view text) {
  const std::string file = "known.txt";
  KnownFailures list;
  if (!accepts(file, [&] { list = {std::string(text), file}; })) return;
  require(KnownFailures(with_crlf(text), file).entries().size() == list.entries().size(),
          "line endings change nothing");
  for (const KnownFailures::Entry& entry : list.entries()) {
    require(list.find(entry.glob) != nullptr, "an entry matches itself");
  }
  Suite suite;
  suite.add_text(
      "two.script",
      "role pi-server\nrules pi.frame.prefix\nwhy So.\ncase a/pass\nsettle\ncase a/fail\nsettle\n");
  const auto results_under = [&](const KnownFailures& known) {
    std::vector<CaseResult> results = {
        {.id = "a/pass"}, {.id = "a/fail", .outcome = Outcome::fail, .defect = Defect()}};
    for (CaseResult& result : results) known.apply(result);
    return results;
  };
  const KnownFailures mended(list.mended(suite, results_under(list)), file);
  const std::vector<CaseResult> results = results_under(mended);
  require(mended.stale_entries(suite).empty() && !fails_the_run(results[0].outcome) &&
              !fails_the_run(results[1].outcome),
          "a mended list makes the run pass");
}

// Each case of the suite with the lines that its file has above all cases.
std::vector<Bytes> script_seeds(const Suite& suite) {
  std::vector<Bytes> seeds;
  for (const Case& entry : suite.cases()) {
    if (!entry.script) continue;
    const std::string_view file = embedded_text(entry.script->file);
    Bytes seed = fmt::format("{}\n{}", file.substr(0, file.find("\ncase ")), entry.text);
    if (seed.size() <= kLongestTextSeed) seeds.push_back(std::move(seed));
  }
  return seeds;
}

std::vector<Bytes> vector_seeds(const Suite& suite) {
  std::vector<Bytes> seeds;
  for (const Case& entry : suite.cases()) {
    if (!entry.script && entry.text.size() <= kLongestTextSeed) seeds.emplace_back(entry.text);
  }
  return seeds;
}

std::vector<Bytes> reply_seeds(const Suite& /*suite*/) {
  return {
      R"({"id":1,"value":{"$map":[["a",[null,true,-1,1.5,"\u00e9",{"$bytes":"00ff"}]]]}})",
      R"({"id":2,"steps":[{"items":[{"$cbor":"8101"},{"$float":"3ff8000000000000"}]},{"error":"x"}]})",
      R"({"id":3,"hex":"00"})",
      R"({"id":4,"error":"no"})",
      R"({"id":5,"crash":{"a":1}})",
      R"({"event":"result","value":{"plain":{}}})"};
}

std::vector<Bytes> known_failure_seeds(const Suite& /*suite*/) {
  return {"# Known.\na/fail  # why\n\nfuzz/pi-codec/*\n", "a/*\ngone/case # stale\na/pass"};
}

constexpr std::string_view kNotationTokens =
    R"("$bytes": "$text": "$float": "$map": "$repeat": "$keys": "$nest": "$cbor": "of": "in": "key": "digits": )"
    R"("repeat": "counter": "text": "hex": "value": "steps": "items": "fails": "end": "limits": "error": )"
    R"("maxDepth": "maxMemory": "maxErrorLength": "either" "reject" "encode" null true -0 1e999 \ud800 [] {})";
constexpr std::string_view kScriptTokens =
    R"(case role why rules limit timer needs stock deliver bytewise joined raw close open accept refuse binary )"
    R"(fragment ping pong mute settle never skip any either or repeat end let define use b> b< ! = _ ?x $x ... )"
    R"($join( $add( $optional( $either( $both( $not( {"$repeat":3,"of":1} {"text":"a"})";

Target parser_target(std::string name, void (*check)(std::string_view), TextFormat::Seeder seeder,
                     std::string_view tokens) {
  return {std::move(name), std::make_shared<TextFormat>(seeder, tokens), check};
}

}  // namespace

std::vector<Target> parser_targets() {
  return {parser_target("scripts", check_scripts, script_seeds, kScriptTokens),
          parser_target("vectors", check_vectors, vector_seeds, kNotationTokens),
          parser_target("adapter-replies", check_adapter_reply, reply_seeds, kNotationTokens),
          parser_target("known-failures", check_known_failures, known_failure_seeds,
                        "* a/pass a/fail fuzz/ /")};
}

}  // namespace wireproof::fuzz
