#include "harness/trace/trace_reader.h"

#include <fmt/core.h>

#include <deque>
#include <unordered_map>

#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/line_splitter.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

// A frame of 16 MiB can take six times that as JSON.
constexpr std::size_t kLongestTraceLine = 128U << 20U;
constexpr std::size_t kLongestConnectionName = 64;
constexpr std::size_t kMostOpenConnections = 10'000;
constexpr std::size_t kClosedNamesKept = 10'000;
constexpr int kLowestCloseCode = 1000;
constexpr int kLowestStatus = 100;

class TraceReader {
 public:
  explicit TraceReader(const TraceVisitor& visit) : visit_(visit) {}

  std::size_t line() const { return line_; }

  void read_line(std::string_view raw) {
    ++line_;
    text_ = clean_line(raw);
    if (text_.empty() || text_.starts_with('#')) return;
    std::optional<EventLine> event = parse_event_line(text_);
    if (!event) return read_header_line();
    if (event->is_for_adapter()) return;
    if (header_.protocol == nullptr) throw Error("a \"role\" line must come before the events");
    const std::string name = std::move(event->connection);
    const Side from = event->from;
    dispatch(name, from, read_trace_event(*header_.protocol, std::move(*event)));
  }

  // Whether a last line with no newline is the start of a longer one.
  bool is_cut(std::string_view raw) const {
    std::string_view text;
    try {
      text = clean_line(raw);
      if (text.empty() || text.starts_with('#')) return false;
      std::optional<EventLine> event = parse_event_line(text);
      if (!event || header_.protocol == nullptr) return true;
      if (event->kind >= EventKind::message || event->kind < EventKind::refuse) return false;
      if (!event->argument) return event->kind != EventKind::close || is_websocket();
      const Event read = read_trace_event(*header_.protocol, std::move(*event));
      return (read.kind == EventKind::close && read.code < kLowestCloseCode) ||
             (read.kind == EventKind::refuse && read.code < kLowestStatus);
    } catch (const Error&) {
      // A wrong encoding or line ending is no cut.
      return !text.empty();
    }
  }

 private:
  struct Connection {
    ConnectionId id = 0;
    bool answered = false;
    bool closed = false;
  };

  bool is_websocket() const { return header_.protocol->transport == Transport::websocket; }

  void read_header_line() {
    std::string_view rest = text_;
    const std::string_view word = take_word(rest);
    if (word == "why" || word == "rules" || word == "deliver" || word == "stock") return;
    if (word != "role" && word != "limit" && word != "case") {
      throw Error(fmt::format("\"{}\" has no place in a trace; play a script with `run --vectors`",
                              abbreviate(word, 40)));
    }
    if (opened_ != 0) throw Error(fmt::format("in a trace, \"{}\" comes before the events", word));
    if (word == "role") header_.protocol = find_role(rest).protocol;
    if (word != "limit") return;
    const std::string_view name = take_word(rest);
    const Value amount = parse_json(rest);
    if (!amount.is_integer() || amount.integer() < 0) throw Error("a name and a count must follow");
    header_.limits.set(name, amount);
  }

  // As in a script, a connection's first line opens it, and the next shows that it was accepted.
  void dispatch(const std::string& name, Side from, Event event) {
    auto found = connections_.find(name);
    const bool opens = event.kind == EventKind::open;
    if (found == connections_.end() || (opens && found->second.closed)) {
      found = open(name);
    } else if (opens) {
      throw Error("the connection is open already");
    }
    Connection& connection = found->second;
    // What crosses a close never arrives.
    if (opens || connection.closed) return;
    if (!std::exchange(connection.answered, true) && event.kind > EventKind::refuse)
      emit(connection.id, Side::server, {.kind = EventKind::accept});
    if (emit(connection.id, from, std::move(event))) close(name, connection);
  }

  std::unordered_map<std::string, Connection>::iterator open(const std::string& name) {
    if (name.size() > kLongestConnectionName)
      throw Error(
          fmt::format("a connection's name has at most {} letters", kLongestConnectionName));
    if (opened_ - closed_ == kMostOpenConnections)
      throw Error(fmt::format("over {} connections are open at once", kMostOpenConnections));
    emit(opened_, Side::client, {.kind = EventKind::open});
    return connections_.insert_or_assign(name, Connection{opened_++}).first;
  }

  void close(const std::string& name, Connection& connection) {
    connection.closed = true;
    ++closed_;
    closed_names_.push_back(name);
    if (closed_names_.size() <= kClosedNamesKept) return;
    const auto oldest = connections_.find(closed_names_.front());
    if (oldest != connections_.end() && oldest->second.closed) connections_.erase(oldest);
    closed_names_.pop_front();
  }

  // Returns whether it ends the connection.
  bool emit(ConnectionId connection, Side from, Event event) {
    const TraceEvent traced{connection, from, std::move(event), line_, text_};
    visit_(header_, traced);
    return traced.is_last();
  }

  const TraceVisitor& visit_;
  TraceHeader header_;
  std::size_t line_ = 0;
  std::string_view text_;
  std::unordered_map<std::string, Connection> connections_;
  std::deque<std::string> closed_names_;
  ConnectionId opened_ = 0;
  ConnectionId closed_ = 0;
};

}  // namespace

std::size_t read_trace(const std::filesystem::path& path, const TraceVisitor& visit) {
  TraceReader reader(visit);
  const auto read_line = [&](std::string_view line) {
    try {
      reader.read_line(line);
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", path.string(), reader.line(), error.what()));
    }
  };
  LineSplitter lines;
  if (!read_in_chunks(path, [&](std::string_view chunk) {
        lines.push(chunk, read_line);
        return lines.partial().size() <= kLongestTraceLine;
      })) {
    throw Error(fmt::format("{}:{}: the line is longer than {} MiB", path.string(),
                            reader.line() + 1, kLongestTraceLine >> 20U));
  }
  if (reader.is_cut(lines.partial())) return reader.line() + 1;
  read_line(lines.partial());
  return 0;
}

}  // namespace wireproof
