#include <algorithm>
#include <deque>
#include <memory>

#include "fuzzers/inputs/item.h"

namespace wireproof::fuzz {
namespace {

constexpr std::size_t kMostPartsTried = 200;

using ItemPath = std::vector<std::size_t>;
using ItemChange = std::function<void(Item&)>;
using ChangeSink = std::function<void(ItemChange)>;

void simplify_string(const Item& item, const ChangeSink& add) {
  for_each_range(item.bytes.size(), [&](std::size_t start, std::size_t length) {
    add([=](Item& string) { string.bytes.erase(start, length); });
  });
  for_each_range(item.bytes.size(), [&](std::size_t start, std::size_t length) {
    add([=](Item& string) { string.bytes.replace(start, length, length, 'a'); });
  });
}

void simplify_container(const Item& item, const ChangeSink& add) {
  const std::size_t stride = item.stride();
  for_each_range(item.parts.size() / stride, [&](std::size_t start, std::size_t length) {
    add([=](Item& container) {
      const auto first = container.parts.begin() + static_cast<std::ptrdiff_t>(start * stride);
      container.parts.erase(first, first + static_cast<std::ptrdiff_t>(length * stride));
    });
    add([=](Item& container) {
      for (std::size_t i = start; i < start + length; ++i)
        container.parts[((i + 1) * stride) - 1] = {};
    });
  });
}

void simplify_part(const Item& item, const ChangeSink& add) {
  if (item.parts.size() <= 4) {
    for (std::size_t i = 0; i < item.parts.size(); ++i) {
      add([i](Item& whole) { whole = Item(whole.parts[i]); });
    }
  }
  add([](Item& any) { any = {}; });
  if (item.width > 0 && item.major != pi::Major::simple) add([](Item& any) { any.width = 0; });
  if (item.is_string()) simplify_string(item, add);
  if (item.is_container()) simplify_container(item, add);
}

}  // namespace

std::vector<ItemEdit> item_simplifications(Item root) {
  const auto tree = std::make_shared<const Item>(std::move(root));
  std::vector<ItemEdit> parts_alone;
  std::vector<ItemEdit> changes;
  std::vector<ItemEdit> string_changes;  // many, and each gains little
  std::deque<std::pair<const Item*, ItemPath>> queue = {{tree.get(), {}}};
  for (; !queue.empty() && parts_alone.size() < kMostPartsTried; queue.pop_front()) {
    const Item* item = queue.front().first;
    const auto path = std::make_shared<const ItemPath>(std::move(queue.front().second));
    parts_alone.emplace_back([tree, item] { return *item; });
    simplify_part(*item, [&](ItemChange change) {
      (item->is_string() ? string_changes : changes)
          .emplace_back([tree, path, change = std::move(change)] {
            Item copy = *tree;
            Item* part = &copy;
            for (const std::size_t index : *path) part = &part->parts[index];
            change(*part);
            return copy;
          });
    });
    for (std::size_t i = 0; i < item->parts.size() && queue.size() < kMostPartsTried; ++i) {
      const Item& part = item->parts[i];
      if (part.major == pi::Major::positive && part.argument == 0 && part.width == 0) continue;
      queue.emplace_back(&part, *path).second.push_back(i);
    }
  }
  std::ranges::move(changes, std::back_inserter(parts_alone));
  std::ranges::move(string_changes, std::back_inserter(parts_alone));
  return parts_alone;
}

}  // namespace wireproof::fuzz
