#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "harness/core/error.h"
#include "harness/transport/socket.h"
#include "harness/transport/socket/socket_link.h"

namespace wireproof {
namespace {

namespace asio = boost::asio;
using Stream = asio::generic::stream_protocol;
using Addresses = std::deque<Stream::endpoint>;

Addresses resolve(EventLoop& loop, const Url& url) {
  if (url.scheme == Url::Scheme::unix_socket)
    return {asio::local::stream_protocol::endpoint(url.path)};
  Addresses addresses;
  asio::ip::tcp::resolver resolver(loop.context());
  for (const auto& entry : resolver.resolve(url.host, std::to_string(url.port))) {
    addresses.emplace_back(entry.endpoint());
  }
  return addresses;
}

void hand_over(Stream::socket& socket, SocketLink& link, EventKind first) {
  boost::system::error_code not_tcp;
  not_tcp = socket.set_option(asio::ip::tcp::no_delay(true), not_tcp);
  link.attach(socket.release(), first);
}

void connect_to_first(EventLoop& loop, Addresses addresses, std::shared_ptr<SocketLink> link) {
  auto socket = std::make_shared<Stream::socket>(loop.context());
  const Stream::endpoint address = addresses.front();
  addresses.pop_front();
  socket->async_connect(address, [&loop, socket, rest = std::move(addresses),
                                  link = std::move(link)](boost::system::error_code error) {
    if (!error) {
      hand_over(*socket, *link, EventKind::accept);
    } else if (rest.empty()) {
      link->refuse(error.message());
    } else {
      connect_to_first(loop, rest, link);
    }
  });
}

}  // namespace

std::shared_ptr<Link> connect_socket(EventLoop& loop, const Url& url) {
  auto link = std::make_shared<SocketLink>(loop);
  try {
    connect_to_first(loop, resolve(loop, url), link);
  } catch (const boost::system::system_error& error) {
    link->refuse(error.code().message());
  }
  return link;
}

std::shared_ptr<Link> pipe_link(EventLoop& loop, int descriptor) {
  auto link = std::make_shared<SocketLink>(loop);
  link->attach(descriptor, std::nullopt);
  return link;
}

class Listener::Acceptor : public std::enable_shared_from_this<Acceptor> {
 public:
  Acceptor(EventLoop& loop, Handler handler)
      : loop_(loop), socket_(loop.context()), handler_(std::move(handler)) {}

  void listen(Url& url) {
    const Stream::endpoint address = resolve(loop_, url).front();
    socket_.open(address.protocol());
    socket_.set_option(asio::socket_base::reuse_address(true));
    // On Linux the file that bind makes takes the socket's mode.
    ::fchmod(socket_.native_handle(), S_IRUSR | S_IWUSR);
    socket_.bind(address);
    socket_.listen();
    if (url.scheme != Url::Scheme::unix_socket) {
      const Stream::endpoint bound = socket_.local_endpoint();
      asio::ip::tcp::endpoint tcp;
      std::memcpy(tcp.data(), bound.data(), bound.size());
      url.port = tcp.port();
    }
    accept();
  }

  void close() {
    boost::system::error_code ignored;
    ignored = socket_.close(ignored);
  }

 private:
  void accept() {
    if (!socket_.is_open()) return;
    socket_.async_accept(
        [self = shared_from_this()](boost::system::error_code error, Stream::socket socket) {
          if (!self->socket_.is_open()) return;
          if (error) {
            // Probably out of descriptors, so trying again at once would spin.
            self->loop_.after(std::chrono::milliseconds(50), [self] { self->accept(); });
            return;
          }
          auto link = std::make_shared<SocketLink>(self->loop_);
          hand_over(socket, *link, EventKind::open);
          self->handler_(link);
          self->accept();
        });
  }

  EventLoop& loop_;
  asio::basic_socket_acceptor<Stream> socket_;
  Handler handler_;
};

Listener::Listener(EventLoop& loop, const Url& url, Handler handler)
    : url_(url), acceptor_(std::make_shared<Acceptor>(loop, std::move(handler))) {
  try {
    acceptor_->listen(url_);
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("cannot listen on {}: {}", url.text(), error.code().message()));
  }
}

Listener::~Listener() {
  acceptor_->close();
  if (url_.scheme == Url::Scheme::unix_socket) ::unlink(url_.path.c_str());
}

}  // namespace wireproof
