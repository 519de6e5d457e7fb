#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/pi/server/application.h"

namespace wireproof::pi {

// Each connection's route to a session. A connection's attaches, detaches and admissions take
// turns, and a route ends only when the calls admitted through it have settled.
class Router {
 public:
  using Done = std::function<void(Outcome)>;
  // The scope is null when there is no such route.
  using OnRoute = std::function<void(ConnectionId, const Scope*)>;

  Router(Application& application, TaskQueue& tasks, OnRoute announce)
      : application_(application), tasks_(tasks), announce_(std::move(announce)) {}

  static std::string wire_id(AttachmentId attachment) { return "a" + std::to_string(attachment); }

  void attach(ConnectionId connection, std::string session, Done done);
  void detach(ConnectionId connection, Done done);
  void disconnect(ConnectionId connection);
  // Ends every route to the session.
  void release_session(const std::string& session, Task done);

  // An admitted call holds its route until it is settled.
  void admit(ConnectionId connection, std::string session, std::string attachment,
             OnRoute admitted);
  void settle(AttachmentId attachment);

 private:
  struct Client {
    std::deque<Task> turns;  // the first is under way
    AttachmentId route = 0;
    bool gone = false;
  };
  struct Attachment {
    Scope scope;
    std::size_t running = 0;
    bool ending = false;
    bool announce_end = false;
    std::vector<Task> on_end{};
  };

  void take_turn(ConnectionId connection, Task turn);
  void end_turn(ConnectionId connection);
  void switch_to(const Scope& scope, const Done& done);
  void install(const Scope& scope, bool replaces, const Done& done);
  bool has_lost_race(const Scope& scope);
  void end_route(AttachmentId id, bool announce, Task then);
  void release_if_settled(AttachmentId id);

  Application& application_;
  TaskQueue& tasks_;
  OnRoute announce_;
  std::unordered_map<ConnectionId, Client> clients_;
  std::unordered_map<AttachmentId, Attachment> attachments_;
  std::set<std::pair<std::string, AttachmentId>> by_session_;
  AttachmentId last_attachment_ = 0;
};

}  // namespace wireproof::pi
