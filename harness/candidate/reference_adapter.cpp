#include "harness/candidate/reference_adapter.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "harness/candidate/adapter_json.h"
#include "harness/candidate/codec_exchange.h"
#include "harness/core/files.h"
#include "harness/core/line_splitter.h"
#include "harness/core/text.h"
#include "harness/script/stage.h"
#include "harness/transport/endpoint_host.h"

namespace wireproof {
namespace {

Value::Array reference_capabilities() {
  Value::Array names = {kCborValues};
  const auto add = [&](Value name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  };
  for (const Protocol& protocol : protocols()) {
    for (const Layer* layer : protocol.layers) {
      add(fmt::format("{}.decode", layer->name()));
      add(fmt::format("{}.encode", layer->name()));
      for (const LimitSpec& limit : layer->limits()) add(limit.name);
    }
    for (const Role& role : protocol.roles) {
      add(fmt::format("{}.start", role.name));
      for (const std::string_view capability : role.capabilities) add(capability);
    }
  }
  return names;
}

class ReferenceAdapter {
 public:
  explicit ReferenceAdapter(std::string_view name) : name_(name) {}

  void serve() {
    bool ended = false;
    LineSplitter lines;
    // The input may be a terminal or a shell's pipe, which must not be left non-blocking.
    const int flags = ::fcntl(STDIN_FILENO, F_GETFL);
    const std::shared_ptr<Link> input = pipe_link(loop_, ::dup(STDIN_FILENO));
    input->start([&](const Event& event) {
      ended = event.kind == EventKind::close;
      lines.push(ended ? "\n" : std::string_view(event.bytes),
                 [this](std::string_view line) { answer(trim(line)); });
    });
    loop_.run_until([&] { return std::fflush(stdout) != 0 || ended; });
    ::fcntl(STDIN_FILENO, F_SETFL, flags);
  }

 private:
  void answer(std::string_view line) {
    if (line.empty()) return;
    Value id;
    Value reply;
    carrier_ = nullptr;
    try {
      Value request = read_adapter_line(line);
      id = request["id"];
      reply = dispatch(std::move(request));
    } catch (const Error& error) {
      reply.set("crash", printable(error.what()));
    }
    Value::Map& fields = reply.edit_entries();
    fields.insert(fields.begin(), {"id", std::move(id)});
    print(write_adapter_line(reply, carrier_));
  }

  Value dispatch(Value request) {
    const std::string operation = request["op"].text();
    if (operation == "hello") {
      return Value::map({{"protocol", kAdapterProtocol},
                         {"name", name_},
                         {"capabilities", reference_capabilities()}});
    }
    const std::string subject = operation.substr(0, operation.find('.'));
    const std::string verb = operation.substr(std::min(subject.size() + 1, operation.size()));
    if (verb == "decode" || verb == "encode") {
      const Layer& layer = find_layer(subject);
      if (request["cborValues"].is_true()) carrier_ = layer.carrier();
      const Vector vector = read_codec_request(
          layer, verb == "decode" ? Operation::decode : Operation::encode, std::move(request));
      return write_codec_reply(vector, run_codec(vector));
    }
    request.erase("id");
    request.set("op", verb);
    return verb == "start" ? start(find_role(subject), std::move(request)) : command(request);
  }

  Value start(const Role& role, Value request) {
    host_.reset();
    stopped_ = false;
    host_ =
        std::make_unique<EndpointHost>(loop_, role, std::move(request), [this](const Value& event) {
          if (!stopped_) print(write_adapter_line(event));
        });
    return overlaid(Value::map({{"url", host_->url().text()}}), role.reference_reply);
  }

  // A stopped endpoint stays until the next start, so that its connections can close in good order.
  Value command(const Value& request) {
    if (!host_) throw Error("no role has been started");
    host_->command(request);
    stopped_ |= request["op"].text() == "stop";
    return {};
  }

  std::string_view name_;
  EventLoop loop_;
  std::unique_ptr<EndpointHost> host_;
  const Layer* carrier_ = nullptr;  // of the reply being made
  bool stopped_ = false;
};

}  // namespace

void serve_reference_adapter(std::string_view name) { ReferenceAdapter(name).serve(); }

}  // namespace wireproof
