#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/mux/fixture.h"
#include "harness/mux/monitor/judge.h"

namespace wireproof::mux {

// What a bystander knows of the fixture's gates.
struct Gates {
  // Named by a step that has been sent, so they may open at any time.
  std::set<std::string, std::less<>> possible;
  bool any_is_possible = false;
  // Open, or bound to open, by the rule given.
  std::map<std::string, std::string_view, std::less<>> certain;
};

// What one fixture call may send, and must send, given what the client has sent it so far.
//
// The method's own output is fixed. What is not is how far it has got, and so whether an item finds
// the inbox full: a frame is allowed if any pace explains it, and owed only if every pace leads to
// it.
class Forecast {
 public:
  Forecast(CallPlan plan, std::size_t inbox_bytes);

  void sent_item(ItemValue value, std::string_view message);
  void sent_end() { uplink_ended_ = true; }
  // The stream is over or aborted, by `rule`, so its `finally` gates will open.
  void stop(Gates& gates, std::string_view rule);

  Ruling judge(const Value& frame, bool cancelled, Gates& gates);
  Ruling owed(const Gates& gates) const;
  bool may_finish(const Gates& gates) const;
  // A small number for the state, to guide a fuzzer.
  std::uint32_t feature(const Gates& gates) const;

 private:
  struct Unread {
    ItemValue value;
    std::size_t bytes = 0;
    bool may_overflow = false;
  };

  enum class Gating : std::uint8_t { possible, certain };
  enum class Act : std::uint8_t { nothing, item, end, error };

  // The method's next frame, or its last.
  struct Outlook {
    Act act = Act::nothing;
    std::size_t step = 0;
    std::string_view rule = "mux.host.sequence";
    const ItemValue* item = nullptr;
    Failure failure{};
    std::size_t reads = 0;  // on the way
    bool released = false;
  };

  Outlook look(const Gates& gates, Gating gating, bool past_items) const;
  bool look_at_uplink(const FixtureStep& step, bool past_items, Outlook& outlook) const;
  static bool passes(const std::string& gate, const Gates& gates, Gating gating, Outlook& outlook);
  void advance(const Outlook& outlook, Gates& gates);
  bool explains_failure(const Value& error) const;
  Ruling certain_failure(const Gates& gates) const;
  Breach blame(const Value& frame, const Outlook& outlook, bool cancelled) const;
  static std::string describe(const Outlook& outlook);

  CallPlan plan_;
  std::size_t inbox_bytes_;
  std::size_t next_step_ = 0;
  bool released_ = false;
  std::vector<std::string> last_gates_;
  std::deque<Unread> unread_;
  std::size_t unread_bytes_ = 0;
  bool uplink_ended_ = false;
  bool has_item_after_end_ = false;
  // An item had white space, an escape or a wide character, which a host may miscount.
  bool has_awkward_item_ = false;
};

}  // namespace wireproof::mux
