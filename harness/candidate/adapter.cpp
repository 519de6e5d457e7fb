#include "harness/candidate/adapter.h"

#include <fmt/core.h>

#include <cmath>

#include "harness/candidate/adapter_json.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kLongestHello = 1U << 20U;
// A reply is in proportion to its request, so a small request cannot draw a huge line.
constexpr std::size_t kLongestLineUnasked = 8U << 20U;
constexpr std::size_t kReplyBytesToARequestByte = 8;
constexpr std::size_t kSlowestBytesASecond = 256U << 10U;
constexpr std::size_t kUnsentBytesThatFlush = 32U << 10U;
constexpr int kExitPatienceMilliseconds = 1000;

std::string quote_output(std::string_view output) { return '"' + abbreviate(output, 120) + '"'; }

double in_seconds(Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace

Adapter::Adapter(EventLoop& loop, AdapterOptions options)
    : loop_(loop),
      options_(std::move(options)),
      longest_line_(kLongestHello),
      process_(loop, options_.command, [this](const Event& event) { on_output(event); }) {
  try {
    greet();
  } catch (const CandidateFailure& failure) {
    const std::string errors = process_.error_tail();
    throw Error(fmt::format(
        "{} is not a working adapter: {}{}\nAn adapter first answers {{\"op\":\"hello\"}} "
        "on its standard output. `wireproof init LANGUAGE` writes one.",
        shell_command(options_.command), failure.what(),
        errors.empty() ? "" : "\nIts standard error:\n" + errors));
  }
  longest_line_ = kLongestLineUnasked;
}

Adapter::~Adapter() {
  if (is_running() && unanswered_.empty()) process_.dismiss();
}

void Adapter::greet() {
  const Value reply = call(Value::map({{"op", "hello"}, {"protocol", kAdapterProtocol}}));
  if (!reply["name"].is_text() || !reply["capabilities"].is_array()) {
    fail(Outcome::crash,
         R"(its answer to hello lacks "name" or "capabilities": )" + preview(reply, 120));
  }
  if (reply["protocol"] != kAdapterProtocol) {
    fail(Outcome::crash, fmt::format("it speaks adapter protocol {}, and Wireproof speaks {}",
                                     preview(reply["protocol"], 20), kAdapterProtocol));
  }
  profile_.name = abbreviate(reply["name"].text(), 100);
  for (const Value& capability : reply["capabilities"].items())
    profile_.capabilities.insert(capability.text());
}

Adapter::RequestId Adapter::send(Value request, const Layer* carrier) {
  request.edit_entries().insert(request.entries().begin(), {"id", next_id_});
  std::string line = write_adapter_line(request, carrier);
  unanswered_.emplace_hint(unanswered_.end(), next_id_, line.size());
  unanswered_bytes_ += line.size();
  unsent_ = unsent_.empty() ? std::move(line) : std::move(unsent_) + line;
  if (unsent_.size() >= kUnsentBytesThatFlush) process_.write(std::exchange(unsent_, {}));
  return next_id_++;
}

Value Adapter::await(RequestId id, Clock::duration patience) {
  if (!replies_.contains(id)) {
    process_.write(std::exchange(unsent_, {}));
    const Clock::duration allowed = std::max(patience, options_.timeout) +
                                    std::chrono::seconds(unanswered_bytes_ / kSlowestBytesASecond);
    const auto has_news = [&] {
      return replies_.contains(id) || breach_ || output_ended_ || failure_;
    };
    loop_.run_until(has_news, Clock::now() + allowed);
    if (!replies_.contains(id)) {
      check();
      const std::string& partial = lines_.partial();
      fail(Outcome::timeout,
           fmt::format(
               "it did not answer within {:g} s{}", in_seconds(allowed),
               partial.empty() ? "" : "; it wrote " + quote_output(partial) + " with no newline"));
    }
  }
  return std::move(replies_.extract(id).mapped());
}

Value Adapter::call(Value request, Clock::duration patience) {
  const std::string operation = request["op"].text();
  Value reply = await(send(std::move(request)), patience);
  for (const char* field : {"crash", "error"}) {
    if (!reply[field].is_null()) {
      fail(Outcome::crash,
           fmt::format("it answered {} with {}", operation, preview(reply[field], 1000)));
    }
  }
  return reply;
}

void Adapter::check() {
  if (failure_) throw CandidateFailure(*failure_);
  if (breach_) fail(Outcome::crash, *breach_);
  if (!output_ended_) return;
  fail(Outcome::crash,
       "it " + process_.end(kExitPatienceMilliseconds).value_or("closed its standard output"));
}

void Adapter::fail(Outcome outcome, const std::string& what) {
  const std::optional<std::string> ending = process_.end(0);
  // A child of the adapter can keep the pipe open after the adapter itself has died.
  failure_ = outcome == Outcome::timeout && ending
                 ? CandidateFailure(Outcome::crash, "it " + *ending)
                 : CandidateFailure(outcome, what);
  throw CandidateFailure(*failure_);
}

void Adapter::on_output(const Event& event) {
  output_ended_ = event.kind == EventKind::close;
  if (breach_) return;
  lines_.push(event.bytes, [this](std::string_view line) { on_line(line); });
  const std::size_t longest = longest_line_ + (kReplyBytesToARequestByte * unanswered_bytes_);
  if (!breach_ && lines_.partial().size() > longest) {
    breach_ = fmt::format("it wrote a line of over {} MiB, which starts {}", longest >> 20U,
                          quote_output(std::string_view(lines_.partial()).substr(0, 16)));
  }
}

void Adapter::on_line(std::string_view line) {
  if (breach_) return;
  Value fields;
  try {
    line = clean_line(line);
    if (line.empty()) return;
    fields = read_adapter_line(line);
  } catch (const Error& error) {
    breach_ = fmt::format("it wrote {} ({})", quote_output(line), error.what());
    return;
  }
  if (fields["id"].is_null() && fields["event"].is_text()) {
    fields.erase("id");
    if (report_handler_) report_handler_(std::move(fields));
    return;
  }
  const auto request = fields["id"].is_number()
                           ? unanswered_.find(std::llround(fields["id"].number()))
                           : unanswered_.end();
  if (request == unanswered_.end()) {
    breach_ =
        fmt::format("it wrote {}, whose \"id\" is that of no waiting request", quote_output(line));
    return;
  }
  replies_.emplace(request->first, std::move(fields));
  unanswered_bytes_ -= request->second;
  unanswered_.erase(request);
}

}  // namespace wireproof
