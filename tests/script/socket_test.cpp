#include "harness/transport/socket.h"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace wireproof {
namespace {

// The error that a peer which has written 50 KB gets from its next read, or 0 at a clean end.
int peers_error_after(std::initializer_list<EventKind> events) {
  std::array<int, 2> ends{};
  EXPECT_EQ(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  EventLoop loop;
  const std::shared_ptr<Link> link = pipe_link(loop, ends[0]);
  link->start([](const Event&) {});
  Bytes bytes(50'000, 'x');
  EXPECT_EQ(::write(ends[1], bytes.data(), bytes.size()), bytes.size());
  for (const EventKind kind : events) link->send({.kind = kind});
  while (loop.poll()) {
  }
  const int error = ::read(ends[1], bytes.data(), 1) == 0 ? 0 : errno;
  link->abort();
  ::close(ends[1]);
  return error;
}

TEST(Socket, IsResetOnlyByACloseAfterMute) {
  EXPECT_EQ(peers_error_after({EventKind::close}), 0);
  EXPECT_EQ(peers_error_after({EventKind::mute, EventKind::close}), ECONNRESET);
}

}  // namespace
}  // namespace wireproof
