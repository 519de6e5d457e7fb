#include "harness/mux/monitor/caller_judge.h"

#include <fmt/core.h>

#include "harness/core/json.h"

namespace wireproof::mux {
namespace {

bool reports_frame(const Value& report, const Value& frame) {
  if (report["event"] != frame["type"]) return false;
  const bool is_error = type_of(frame) == FrameType::error;
  if (is_error && report["code"] != frame["error"]["code"]) return false;
  const ItemValue value = is_error ? ItemValue(frame["error"]["details"]) : value_of(frame);
  // JSON libraries differ on what negative zero and an overflowing number become.
  return (value && !is_lossless_json(*value)) || carries(report, value);
}

}  // namespace

CallerJudge::Stream* CallerJudge::stream_of(const Observation& seen) {
  const std::string* name = &seen.value["stream"].text();
  if (seen.kind == EventKind::message) {
    const auto known = names_.find({seen.connection, seen.value["streamId"].text()});
    if (known == names_.end()) return nullptr;
    name = &known->second;
  }
  const auto found = streams_.find(*name);
  return found != streams_.end() ? &found->second : nullptr;
}

Ruling CallerJudge::observe(const Observation& seen) {
  is_opaque_ |= is_doubtful(seen);
  if (is_opaque_) return std::nullopt;
  if (seen.kind == EventKind::command) {
    on_command(seen.value);
  } else if (seen.kind == EventKind::report) {
    Stream* stream = stream_of(seen);
    if (stream == nullptr)
      return Breach{"mux.client.terminal", "no stream is named in " + preview(seen.value)};
    const bool is_send = seen.value["event"].text() == "send";
    return is_send ? on_send_report(*stream, seen.value) : on_reader_report(*stream, seen.value);
  } else if (seen.from == Side::client) {
    if (seen.kind == EventKind::message) return on_client_frame(seen);
    if (seen.code == kProtocolError && !lost_.contains(seen.connection)) {
      return Breach{"mux.client.websocket",
                    "the client closed with 1002 over valid WebSocket frames"};
    }
  } else if (ends_socket(seen) || is_fatal(seen)) {
    lose_socket(seen.connection);
  } else if (seen.kind == EventKind::accept) {
    accepted_.insert(seen.connection);
  } else if (seen.kind == EventKind::message) {
    on_host_frame(seen);
  }
  return std::nullopt;
}

void CallerJudge::on_command(const Value& command) {
  const std::string& op = command["op"].text();
  if (op == "open") streams_[command["stream"].text()].may_be_lost = !lost_.empty();
  const auto found = streams_.find(command["stream"].text());
  if (found == streams_.end()) return;
  Stream& stream = found->second;
  const bool is_over = stream.is_finished || stream.is_disposed;
  if (op == "read") stream.is_read = true;
  if (op == "send") on_send(stream, value_of(command));
  if (op == "end" && !is_over) stream.end_is_wanted = true;
  if (op == "dispose" && !is_over) stream.cancel_is_wanted = true;
  if (op == "dispose") stream.is_disposed = true;
}

void CallerJudge::on_send(Stream& stream, ItemValue value) {
  if (stream.end_is_wanted || stream.is_finished || stream.is_disposed ||
      (value && !is_lossless_json(*value))) {
    stream.send_outcomes.emplace_back(false);
    return;
  }
  stream.send_outcomes.push_back(stream.is_undisturbed() ? std::optional(true) : std::nullopt);
  stream.unwritten.push_back(std::move(value));
}

void CallerJudge::on_host_frame(const Observation& seen) {
  Stream* stream = stream_of(seen);
  const bool is_live = stream != nullptr && !stream->has_terminal && !stream->is_disposed;
  if (!is_live) last_host_rule_ = "mux.client.unknown-stream";
  if (stream == nullptr) return;
  if (lost_.contains(seen.connection)) {
    stream->dropped_by = "mux.client.invalid-frame";
  } else if (!is_live) {
    stream->dropped_by = stream->has_terminal ? "mux.client.unknown-stream" : "mux.client.dispose";
  } else {
    stream->unread.push_back(seen.value);
  }
  stream->has_terminal |= type_of(seen.value) != FrameType::item;
}

void CallerJudge::lose_socket(ConnectionId connection) {
  lost_.insert(connection);
  for (auto& [name, stream] : streams_) {
    stream.may_be_lost |= !stream.wire_id || stream.wire_id->first == connection;
  }
}

Ruling CallerJudge::on_open_frame(const Observation& seen) {
  const std::string& name = seen.value["payload"]["args"]["tag"].text();
  const Value payload = Value::map({{"args", Value::map({{"tag", name}})}});
  const auto found = streams_.find(name);
  if (found == streams_.end() || seen.value["endpoint"].text() != "demo/feed" ||
      seen.value["payload"] != payload) {
    return Breach{"mux.client.open", "the caller did not ask for " + preview(seen.value)};
  }
  Stream& stream = found->second;
  if (stream.wire_id) {
    return Breach{stream.may_be_lost ? "mux.client.carrier-loss" : "mux.client.open",
                  "the client opened a stream again with " + preview(seen.value)};
  }
  stream.wire_id = {seen.connection, seen.value["streamId"].text()};
  names_[*stream.wire_id] = name;
  return std::nullopt;
}

Ruling CallerJudge::on_client_frame(const Observation& seen) {
  const FrameType type = type_of(seen.value);
  if (type == FrameType::open) return on_open_frame(seen);
  Stream* stream = stream_of(seen);
  if (stream == nullptr) return std::nullopt;  // ClientJudge's to blame
  const auto breach = [&](std::string_view rule, std::string_view why) {
    return Breach{rule, fmt::format("the client sent {}, {}", preview(seen.value), why)};
  };
  if (type == FrameType::cancel) {
    stream->cancel_is_written = true;
    // It may cancel the streams that it fails.
    if (stream->cancel_is_wanted || stream->may_be_lost) return std::nullopt;
    const bool is_unasked = stream->has_terminal && !stream->is_disposed;
    return breach(is_unasked ? "mux.client.terminal" : "mux.client.dispose",
                  "though its caller had disposed of no live stream");
  }
  if (type == FrameType::end) {
    stream->end_is_written = true;
    if (!stream->end_is_wanted) {
      return breach(stream->has_terminal ? "mux.client.terminal" : "mux.client.end",
                    "though its caller had ended no live uplink");
    }
    if (stream->unwritten.empty() || !stream->is_undisturbed() || stream->is_disposed)
      return std::nullopt;
    return breach("mux.client.open", "ahead of an item that its caller had sent");
  }
  if (stream->unwritten.empty()) return breach("mux.client.send", "though no send of it was due");
  const ItemValue wanted = std::move(stream->unwritten.front());
  stream->unwritten.pop_front();
  if (carries(seen.value, wanted)) return std::nullopt;
  return breach(
      confuses_null(seen.value, wanted) ? "mux.frame.absent-value" : "mux.client.open",
      "but its caller's next item has " + (wanted ? "the value " + preview(*wanted) : "no value"));
}

Ruling CallerJudge::on_send_report(Stream& stream, const Value& report) {
  if (stream.send_outcomes.empty())
    return Breach{"mux.client.send", "no send explains " + preview(report)};
  const std::optional<bool> wanted = stream.send_outcomes.front();
  stream.send_outcomes.pop_front();
  if (!wanted || *wanted == report["ok"].is_true()) return std::nullopt;
  return Breach{"mux.client.send",
                fmt::format("stream {} {}", preview(report["stream"]),
                            *wanted ? "refused a valid send" : "took a send that it must refuse")};
}

Ruling CallerJudge::on_reader_report(Stream& stream, const Value& report) const {
  const std::string& event = report["event"].text();
  const bool was_finished =
      std::exchange(stream.is_finished, stream.is_finished || event != "item");
  if (!was_finished) {
    if (!stream.unread.empty() && reports_frame(report, stream.unread.front())) {
      stream.unread.pop_front();
      return std::nullopt;
    }
    if ((event == "end" && stream.is_disposed) || (event == "lost" && stream.may_be_lost))
      return std::nullopt;
  }
  std::string_view rule = "mux.client.terminal";
  if (event == "lost") rule = last_host_rule_;
  if (stream.may_be_lost) rule = "mux.client.carrier-loss";
  if (stream.is_disposed) rule = "mux.client.dispose";
  if (stream.unread.empty() && !stream.dropped_by.empty()) rule = stream.dropped_by;
  if (stream.unread.empty() || was_finished)
    return Breach{rule, "no frame explains the reader's " + preview(report)};
  const Value& frame = stream.unread.front();
  if (event == "item" && type_of(frame) == FrameType::item &&
      confuses_null(report, value_of(frame))) {
    rule = "mux.frame.absent-value";
  }
  return Breach{rule, fmt::format("the reader got {} where the host sent {}", preview(report),
                                  preview(frame))};
}

Ruling CallerJudge::owed_by(const std::string& name, const Stream& stream) const {
  const auto debt = [&](std::string_view rule, std::string_view what) {
    return Breach{rule, fmt::format("stream {} did not {}", preview(name, 100), what),
                  stream.wire_id ? stream.wire_id->first : 0};
  };
  if (!stream.send_outcomes.empty()) return debt("mux.client.send", "report the outcome of a send");
  if (stream.is_read && !stream.is_finished) {
    if (stream.is_disposed) return debt("mux.client.dispose", "finish its reader");
    if (stream.wire_id && lost_.contains(stream.wire_id->first))
      return debt("mux.client.carrier-loss", "fail with its socket");
    if (!stream.unread.empty())
      return debt("mux.client.terminal", "pass on " + preview(stream.unread.front()));
  }
  if (!stream.is_undisturbed()) return std::nullopt;
  if (stream.is_disposed) {
    return stream.wire_id && !stream.cancel_is_written
               ? Ruling(debt("mux.client.dispose", "send its cancel"))
               : std::nullopt;
  }
  if (accepted_.empty()) return std::nullopt;
  if (!stream.wire_id) return debt("mux.client.open", "send its open");
  if (!stream.unwritten.empty()) return debt("mux.client.open", "send an item");
  if (stream.end_is_wanted && !stream.end_is_written) return debt("mux.client.end", "send its end");
  return std::nullopt;
}

Ruling CallerJudge::owed() const {
  if (is_opaque_) return std::nullopt;
  for (const auto& [name, stream] : streams_) {
    if (Ruling debt = owed_by(name, stream)) return debt;
  }
  return std::nullopt;
}

std::uint32_t CallerJudge::feature(const Observation& seen) {
  const Stream* stream = stream_of(seen);
  if (stream == nullptr) return 0;
  std::uint32_t state = 1;
  for (const bool flag :
       {stream->wire_id.has_value(), stream->unwritten.empty(), stream->end_is_wanted,
        stream->unread.empty(), stream->has_terminal, stream->is_read, stream->is_disposed,
        stream->is_finished, stream->may_be_lost}) {
    state = state * 2 + (flag ? 1 : 0);
  }
  return state;
}

}  // namespace wireproof::mux
