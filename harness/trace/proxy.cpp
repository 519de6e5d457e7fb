#include "harness/trace/proxy.h"

#include <fmt/core.h>

namespace wireproof {
namespace {

constexpr std::size_t kMostProxiedBacklog = 1U << 20U;

}  // namespace

Proxy::Proxy(EventLoop& loop, TraceHeader header, const Url& listen, Url server, Recorder record,
             Announcer announce)
    : loop_(loop),
      header_(std::move(header)),
      server_(std::move(server)),
      record_(std::move(record)),
      announce_(std::move(announce)),
      listener_(loop, listen, [this](std::shared_ptr<Link> link) { accept(std::move(link)); }) {}

Proxy::~Proxy() {
  for (const auto& [id, pair] : pairs_) {
    for (const std::shared_ptr<Link>& link : pair.links) link->abort();
  }
}

void Proxy::run_until(const std::function<bool()>& done) {
  loop_.run_until([&] {
    resume_drained();
    return done();
  });
}

void Proxy::accept(std::shared_ptr<Link> client) {
  const PairId id = next_pair_++;
  const Pair& pair = pairs_[id] = {{std::move(client), connect_socket(loop_, server_)}};
  pair.link(Side::server).start([this, id](Event event) {
    relay(id, Side::server, std::move(event));
  });
}

// The client is read only once the server has accepted.
void Proxy::begin(PairId id, Pair& pair) {
  const Tap::Sinks sinks{
      .record =
          [this, &pair](Side from, Event event) {
            if (!pair.connection) pair.connection = next_connection_++;
            record_({*pair.connection, from, std::move(event)});
          },
      .give_up =
          [this, &pair](const std::string& why) {
            announce_(fmt::format("{} is passed on, but no longer recorded ({})",
                                  trace_connection_name(pair.connection.value_or(0)), why));
          }};
  const Protocol& protocol = *header_.protocol;
  const bool has_path = server_.scheme == Url::Scheme::ws && server_.path.size() > 1;
  pair.tap =
      protocol.transport == Transport::byte_stream
          ? make_stream_tap(header_, sinks)
          : make_websocket_tap(has_path ? server_.path : std::string(protocol.websocket_path),
                               secrets_, sinks);
  pair.link(Side::client).start([this, id](Event event) {
    relay(id, Side::client, std::move(event));
  });
}

void Proxy::relay(PairId id, Side from, Event event) {
  const auto found = pairs_.find(id);
  if (found == pairs_.end() || event.kind == EventKind::open) return;
  Pair& pair = found->second;
  Link& other = pair.link(opposite(from));
  if (event.kind == EventKind::accept) return begin(id, pair);
  if (event.kind == EventKind::data) {
    other.send(Event::data(pair.tap->pass(from, std::move(event.bytes))));
    if (other.backlog() <= kMostProxiedBacklog) return;
    pair.link(from).pause(true);
    paused_.emplace(id, from);
    return;
  }
  if (event.kind == EventKind::refuse) {
    announce_(fmt::format("cannot connect to {}: {}", server_.text(), event.bytes));
    other.abort();
  } else {
    pair.tap->close(from);
    other.send(Event::close());
  }
  pairs_.erase(found);
}

void Proxy::resume_drained() {
  std::erase_if(paused_, [this](const std::pair<PairId, Side>& paused) {
    const auto found = pairs_.find(paused.first);
    if (found == pairs_.end()) return true;
    const Pair& pair = found->second;
    if (pair.link(opposite(paused.second)).backlog() > kMostProxiedBacklog) return false;
    pair.link(paused.second).pause(false);
    return true;
  });
}

}  // namespace wireproof
