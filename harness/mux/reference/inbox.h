#pragma once

#include <cstddef>
#include <deque>
#include <string_view>

#include "harness/mux/frame.h"

namespace wireproof::mux {

// One stream's uplink items, between their arrival and the method's read.
class Inbox {
 public:
  explicit Inbox(std::size_t capacity) : capacity_(capacity) {}

  // Gives the code with which the stream fails, or nothing.
  std::string_view push(ItemValue value, std::size_t message_bytes) {
    if (released_) return {};
    if (ended_) return "gateway/protocol";
    if (bytes_ + message_bytes > capacity_) return "gateway/uplink-overflow";
    bytes_ += message_bytes;
    items_.push_back({std::move(value), message_bytes});
    return {};
  }

  void end() { ended_ = true; }

  // The method will read no more, so nothing is kept or checked.
  void release() {
    released_ = ended_ = true;
    items_.clear();
  }

  bool has_item() const { return !items_.empty(); }
  bool has_ended() const { return ended_; }

  ItemValue pop() {
    Item item = std::move(items_.front());
    items_.pop_front();
    bytes_ -= item.bytes;
    return std::move(item.value);
  }

 private:
  struct Item {
    ItemValue value;
    std::size_t bytes;
  };

  std::size_t capacity_;
  std::size_t bytes_ = 0;
  std::deque<Item> items_;
  bool ended_ = false;
  bool released_ = false;
};

}  // namespace wireproof::mux
