#include "harness/script/socket_stage.h"

#include <fmt/core.h>

#include "harness/core/result.h"

namespace wireproof {
namespace {

constexpr std::size_t kMostUnreadBytes = 128U << 20U;
constexpr std::size_t kMostOpenConnections = 512;
constexpr std::size_t kMostConnections = 16'384;

std::size_t queued_size(const Event& event) {
  const ValueExtent extent = measure(event.value);
  return sizeof(StageEvent) + event.bytes.size() + extent.string_bytes +
         (extent.parts * sizeof(Value));
}

}  // namespace

SocketStage::SocketStage(EventLoop& loop, const Role& role, Value start_fields,
                         Clock::duration timeout)
    : loop_(loop), role_(role), start_fields_(std::move(start_fields)), timeout_(timeout) {}

void SocketStage::listen() {
  listener_ = listen_for_links(loop_, *role_.protocol, Url::parse(start_fields_["url"].text()),
                               [this](const std::shared_ptr<Link>& link) {
                                 if (links_.size() < kMostConnections &&
                                     links_.size() - closed_links_ < kMostOpenConnections) {
                                   adopt(links_.size(), link);
                                 } else {
                                   link->abort();
                                 }
                               });
  start_fields_.set("url", listener_->url().text());
}

void SocketStage::send(ConnectionId connection, Event event) {
  if (event.kind == EventKind::command) {
    send_command(event.value);
  } else if (event.kind == EventKind::open) {
    adopt(connection, connect_link(loop_, *role_.protocol, Url::parse(start_fields_["url"].text()),
                                   upgrade_headers(start_fields_, event.value)));
  } else {
    links_.at(connection)->send(std::move(event));
  }
}

void SocketStage::hold(ConnectionId connection, bool held) { links_.at(connection)->hold(held); }

std::optional<StageEvent> SocketStage::next(bool wait) {
  if (received_.empty() && !wait) loop_.poll();
  // A candidate that talks without end must not put the deadline off for ever.
  const bool is_late = wait && Clock::now() > deadline_ + timeout_;
  const auto has_news = [this] {
    if (received_.empty()) check_candidate();
    return !received_.empty();
  };
  if (is_late || !(wait ? loop_.run_until(has_news, deadline_) : has_news())) return std::nullopt;
  StageEvent event = std::move(received_.front());
  received_.pop_front();
  received_bytes_ -= queued_size(event.event);
  return event;
}

void SocketStage::receive(ConnectionId connection, Event event) {
  if (event.kind == EventKind::close) ++closed_links_;
  received_bytes_ += queued_size(event);
  if (received_bytes_ > kMostUnreadBytes) {
    throw CandidateFailure(Outcome::fail,
                           fmt::format("it sent over {} MiB at once", kMostUnreadBytes >> 20U));
  }
  received_.push_back({connection, std::move(event)});
}

void SocketStage::abort_links() {
  listener_.reset();
  for (const auto& [connection, link] : links_) link->abort();
}

void SocketStage::send_command(const Value& /*command*/) {
  throw Error("a command needs an adapter");
}

void SocketStage::adopt(ConnectionId connection, const std::shared_ptr<Link>& link) {
  links_.emplace(connection, link);
  link->set_delivery(delivery_);
  link->start([this, connection](Event event) { receive(connection, std::move(event)); });
}

}  // namespace wireproof
