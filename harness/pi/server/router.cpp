#include "harness/pi/server/router.h"

#include <memory>

namespace wireproof::pi {

void Router::take_turn(ConnectionId connection, Task turn) {
  std::deque<Task>& turns = clients_[connection].turns;
  if (turns.empty()) tasks_.post(std::exchange(turn, nullptr));
  turns.push_back(std::move(turn));
}

void Router::end_turn(ConnectionId connection) {
  Client& client = clients_.at(connection);
  client.turns.pop_front();
  if (!client.turns.empty()) {
    tasks_.post(std::move(client.turns.front()));
  } else if (client.gone) {
    clients_.erase(connection);
  }
}

void Router::attach(ConnectionId connection, std::string session, Done done) {
  const Done finish = [this, connection, done = std::move(done)](Outcome outcome) {
    done(std::move(outcome));
    end_turn(connection);
  };
  take_turn(connection, [this, connection, session = std::move(session), finish] {
    const AttachmentId route = clients_.at(connection).route;
    if (!application_.has_session(session)) {
      finish(Outcome::refusal("session_not_found", "There is no such session"));
    } else if (route != 0 && attachments_.at(route).scope.session == session) {
      finish({});
    } else {
      const Scope scope{connection, ++last_attachment_, session};
      const Task go_on = [this, scope, finish] { switch_to(scope, finish); };
      if (auto failure = application_.acquire(session, go_on)) finish(std::move(*failure));
    }
  });
}

bool Router::has_lost_race(const Scope& scope) {
  return clients_.at(scope.connection).gone || !application_.has_session(scope.session);
}

// The old route ends only once the new session is acquired, so most failed switches keep it.
void Router::switch_to(const Scope& scope, const Done& done) {
  const AttachmentId old = has_lost_race(scope) ? 0 : clients_.at(scope.connection).route;
  end_route(old, false, [this, scope, old, done] { install(scope, old != 0, done); });
}

void Router::install(const Scope& scope, bool replaces, const Done& done) {
  Client& client = clients_.at(scope.connection);
  if (has_lost_race(scope)) {
    application_.release(scope);
    if (replaces) announce_(scope.connection, nullptr);
    done(Outcome::refusal("server_draining", "The session has ended"));
    return;
  }
  client.route = scope.attachment;
  attachments_.emplace(scope.attachment, Attachment{scope});
  by_session_.emplace(scope.session, scope.attachment);
  announce_(scope.connection, &scope);
  done({});
}

void Router::detach(ConnectionId connection, Done done) {
  take_turn(connection, [this, connection, done = std::move(done)] {
    end_route(clients_.at(connection).route, true, [this, connection, done] {
      done({});
      end_turn(connection);
    });
  });
}

void Router::disconnect(ConnectionId connection) {
  detach(connection, [](const Outcome&) {});
  clients_.at(connection).gone = true;
}

void Router::release_session(const std::string& session, Task done) {
  std::vector<AttachmentId> routes = {0};  // so that `done` runs when there are none
  for (auto next = by_session_.lower_bound({session, 0});
       next != by_session_.end() && next->first == session; ++next) {
    routes.push_back(next->second);
  }
  const Task count_down = [left = std::make_shared<std::size_t>(routes.size()),
                           done = std::move(done)] {
    if (--*left == 0) done();
  };
  for (const AttachmentId route : routes) end_route(route, true, count_down);
}

void Router::admit(ConnectionId connection, std::string session, std::string attachment,
                   OnRoute admitted) {
  take_turn(connection, [this, connection, session = std::move(session),
                         attachment = std::move(attachment), admitted = std::move(admitted)] {
    const auto found = attachments_.find(clients_.at(connection).route);
    const bool is_current = found != attachments_.end() && !found->second.ending &&
                            found->second.scope.session == session &&
                            wire_id(found->first) == attachment;
    if (is_current) ++found->second.running;
    admitted(connection, is_current ? &found->second.scope : nullptr);
    end_turn(connection);
  });
}

void Router::settle(AttachmentId attachment) {
  --attachments_.at(attachment).running;
  tasks_.post([this, attachment] { release_if_settled(attachment); });
}

void Router::end_route(AttachmentId id, bool announce, Task then) {
  if (id == 0) return tasks_.post(std::move(then));
  Attachment& attachment = attachments_.at(id);
  attachment.ending = true;
  attachment.announce_end |= announce;
  attachment.on_end.push_back(std::move(then));
  tasks_.post([this, id] { release_if_settled(id); });
}

void Router::release_if_settled(AttachmentId id) {
  const auto found = attachments_.find(id);
  if (found == attachments_.end() || !found->second.ending || found->second.running > 0) return;
  Attachment attachment = std::move(attachments_.extract(found).mapped());
  by_session_.erase({attachment.scope.session, id});
  clients_.at(attachment.scope.connection).route = 0;
  application_.release(attachment.scope);
  if (attachment.announce_end) announce_(attachment.scope.connection, nullptr);
  for (Task& task : attachment.on_end) tasks_.post(std::move(task));
}

}  // namespace wireproof::pi
