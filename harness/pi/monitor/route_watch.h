#pragma once

#include <string>
#include <unordered_map>

#include "harness/pi/monitor/context.h"

namespace wireproof::pi::watch {

// One connection's route: the last one announced, and the pending calls that may change it.
// Those calls may take effect in any order.
class RouteWatch {
 public:
  explicit RouteWatch(Context& context) : context_(context) {}

  void on_sent(Call& call);
  void on_finished(const Call& call, const Response& response);
  Verdict on_attachment(const Target& route, const std::string& server_id);

  // Of an attach or a detach.
  Verdict judge(const Call& call, const Response& response) const;

  const Target& current() const { return current_; }
  bool is_changing() const { return detaches_ > 0 || !attaches_.empty(); }
  bool is_detaching() const { return detaches_ > 0; }
  // Whether the call's target may have been, or may yet become, the route while the call waits.
  bool may_have_had(const Call& call) const;
  bool may_get(const Call& call) const;
  // Whether the server has had this route from its announcement until now.
  bool surely_holds(const Target& route) const;
  // The rule that a server breaks by acting as if the current route had ended.
  std::string_view promise(std::string_view otherwise) const;

 private:
  Verdict judge_new_route(const Target& route, const std::string& server_id) const;
  Verdict judge_no_route() const;
  Verdict judge_attach(const Call& call, const Response& response) const;
  Verdict judge_attach_error(const Call& call, const Response& response) const;

  Context& context_;
  Target current_;
  std::unordered_map<std::string, std::size_t> attaches_;  // by session
  std::size_t detaches_ = 0;
  std::size_t announcements_ = 0;
  Recent attachment_ids_;
  Recent sessions_;
  Moment last_route_ = 0;
  Moment last_null_ = 0;
  std::string_view promise_;  // of the last attach that should have kept the current route
};

}  // namespace wireproof::pi::watch
