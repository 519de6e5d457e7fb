#include "harness/transport/endpoint_host.h"

namespace wireproof {
namespace {

// A client that does not read first stops being read. What it is sent unasked can still pile up,
// and at the second limit it is dropped.
constexpr std::size_t kBacklogThatPauses = 256U << 10U;
constexpr std::size_t kBacklogThatDrops = 64U << 20U;

}  // namespace

EndpointHost::EndpointHost(EventLoop& loop, const Role& role, Value start, Reporter reporter)
    : loop_(loop),
      role_(role),
      url_(Url::parse(start["url"].text())),
      reporter_(std::move(reporter)) {
  if (role.side == Side::server) {
    listener_ =
        listen_for_links(loop, *role.protocol, url_, [this](const std::shared_ptr<Link>& link) {
          link->limit_backlog(kBacklogThatPauses);
          adopt(link);
        });
    url_ = listener_->url();
    start.set("url", url_.text());
  }
  endpoint_ = role.make_reference(start, *this);
}

EndpointHost::~EndpointHost() {
  for (const auto& [connection, link] : links_) link->abort();
}

void EndpointHost::command(const Value& command) {
  if (command["op"].text() == "stop") listener_.reset();
  endpoint_->on_command(command);
}

void EndpointHost::send(ConnectionId connection, Event event) {
  const auto found = links_.find(connection);
  if (found == links_.end()) return;
  if (found->second->backlog() <= kBacklogThatDrops) {
    found->second->send(std::move(event));
    return;
  }
  found->second->abort();
  links_.erase(found);
  loop_.post([this, connection, alive = std::weak_ptr(alive_)] {
    if (!alive.expired()) endpoint_->on_event(connection, Event::close());
  });
}

ConnectionId EndpointHost::connect() { return adopt(connect_link(loop_, *role_.protocol, url_)); }

void EndpointHost::set_timer(TimerId timer, std::chrono::milliseconds delay) {
  loop_.after(delay, [this, timer, alive = std::weak_ptr(alive_)] {
    if (!alive.expired()) endpoint_->on_timer(timer);
  });
}

ConnectionId EndpointHost::adopt(const std::shared_ptr<Link>& link) {
  const ConnectionId connection = next_connection_++;
  links_.emplace(connection, link);
  link->start([this, connection](const Event& event) { deliver(connection, event); });
  return connection;
}

void EndpointHost::deliver(ConnectionId connection, const Event& event) {
  const std::shared_ptr<Link> link = links_.at(connection);
  if (event.kind == EventKind::close || event.kind == EventKind::refuse) links_.erase(connection);
  // All the answers to one read go out in one write.
  const bool batches =
      event.kind == EventKind::data && role_.protocol->transport == Transport::byte_stream;
  if (batches) link->hold(true);
  endpoint_->on_event(connection, event);
  if (batches) link->hold(false);
}

}  // namespace wireproof
