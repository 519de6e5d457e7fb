#pragma once

#include <bit>
#include <functional>
#include <initializer_list>
#include <string>

#include "harness/pi/monitor/fixture_model.h"
#include "harness/pi/monitor/recent.h"

namespace wireproof::pi::watch {

// What the watchers of all connections share.
struct Context {
  Moment now = 0;
  std::string server_id{};  // empty if it is not known beforehand
  std::size_t max_frame_length = 0;
  bool has_small_buffer = false;  // so any output may be too much
  bool has_short_timer = false;
  bool stopping = false;
  // It turns false for good when a client does something whose effect on the fixture cannot be
  // known. From then on only what holds for any server is judged.
  bool fixture = false;
  FixtureModel model{};
  Recent routes_issued{};
  std::size_t entries = 0;  // the calls and subscriptions of all connections
  std::function<void(std::uint32_t)> note_feature{};

  enum Feature : std::uint8_t { request, response, cancel, route, update, fatal, close };

  void note(Feature kind, std::initializer_list<std::size_t> facts) const {
    if (!note_feature) return;
    std::uint32_t hash = kind;
    for (const std::size_t fact : facts) {
      hash = (std::rotl(hash, 13) + static_cast<std::uint32_t>(fact) + 1) * 0x9e3779b1U;
    }
    note_feature(hash);
  }
};

// Counts of one order of magnitude are one feature.
inline std::size_t magnitude(std::uint64_t count) { return std::bit_width(count); }

}  // namespace wireproof::pi::watch
