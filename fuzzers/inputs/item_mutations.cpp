#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "fuzzers/generators/values.h"
#include "fuzzers/inputs/item_parts.h"
#include "harness/core/text.h"
#include "harness/pi/limits.h"

namespace wireproof::fuzz {
namespace {

using pi::Major;

constexpr std::size_t kLongestMutatedString = 2'200'000;
constexpr std::size_t kLongestMutatedContainer = 70'000;

// The part to change, and what the change may draw on.
struct Site {
  Choices& choices;
  Item& item;
  const Item& other;
};

template <class Tree, class Test>
void collect_parts(Tree& item, const Test& test, std::vector<Tree*>& found) {
  if (test(item)) found.push_back(&item);
  for (Tree& part : item.parts) collect_parts(part, test, found);
}

// Any position, but never inside a character.
std::size_t position_in(Choices& choices, std::string_view text) {
  std::size_t at =
      choices.one_in(2) ? choices.below(text.size() + 1) : random_amount(choices, text.size());
  if (choices.one_in(4)) at = choices.among<std::size_t>({0, text.size(), text.size() - at});
  while (at > 0 && at < text.size() && (text[at] & 0xc0) == 0x80) --at;
  return at;
}

void replace_value(Site site) { site.item = item_of(generators::random_value(site.choices)); }

void replace_number(Site site) { site.item = any_number(site.choices, site.choices.below(7)); }

// Something that a strict decoder refuses.
void replace_with_fault(Site site) {
  Choices& choices = site.choices;
  const std::uint64_t sign = choices.bits(1) << 63U;
  const std::uint64_t excess = choices.size(choices.one_in(2) ? 1ULL << 62U : 1000);
  const std::array<Item, 7> faults = {{
      {Major::simple, 8, sign | 0x7ffULL << 52U | choices.size((1ULL << 52U) - 1)},
      {Major::simple, 8, sign | (0x434ULL << 52U) + (excess >> 1U)},
      {choices.among({Major::positive, Major::negative}), 0, sign + pi::kMaxSafeInteger + excess},
      {Major::simple, 0, choices.bits(8)},
      {Major::simple, choices.among<std::uint8_t>({2, 4}), choices.bits(16)},
      {Major::tag, 0, random_amount(choices, 1U << 20U), {}, {site.item}},
      {.major = Major::bytes, .bytes = generators::random_bytes(choices)},
  }};
  site.item = choices.pick(faults);
}

void replace_with_sweep(Site site) { site.item = random_sweep(site.choices); }

void borrow_part(Site site) {
  std::vector<const Item*> parts;
  collect_parts(site.other, [](const Item&) { return true; }, parts);
  site.item = *site.choices.pick(parts);
}

void widen_head(Site site) {
  if (site.item.major != Major::simple) site.item.width = 1U << site.choices.below(4);
}

void nest(Site site) {
  Choices& choices = site.choices;
  const std::size_t maps = choices.below(3);
  for (std::size_t left = 1 + choices.below(choices.within_room(choices.one_in(4) ? 4 : 66));
       left > 0; --left) {
    Item outer{choices.below(2) < maps ? Major::map : Major::array};
    if (outer.is_map()) outer.parts.push_back(text_item("a"));
    outer.parts.push_back(std::move(site.item));
    site.item = std::move(outer);
  }
}

void resize_string(Site site) {
  Choices& choices = site.choices;
  Bytes& bytes = site.item.bytes;
  const std::size_t length = random_amount(choices, kLongestMutatedString);
  Bytes unit =
      choices.one_in(2) ? "abcdefghijklmnopqrstuvw" : bytes.substr(0, position_in(choices, bytes));
  if (unit.empty()) append_character(unit, any_character(choices));
  bytes = filled_with(unit, length);
}

void insert_characters(Site site) {
  Choices& choices = site.choices;
  Bytes run;
  const char32_t first = any_character(choices);
  const std::size_t count = choices.within_room(choices.among({1, 1, 1, 2, 3, 16, 400}));
  const std::size_t step = choices.below(3);
  for (std::size_t i = 0; i < count; ++i) {
    append_character(run, step == 2 ? any_character(choices) : first + (i * step));
  }
  site.item.bytes.insert(position_in(choices, site.item.bytes), run);
}

void overwrite_character(Site site) {
  Choices& choices = site.choices;
  Bytes& bytes = site.item.bytes;
  Bytes character;
  append_character(character,
                   choices.one_in(4) ? any_character(choices) : choices.between(' ', '~'));
  const std::size_t at = position_in(choices, bytes);
  bytes.replace(at, utf8_sequence_length(std::string_view(bytes).substr(at)), character);
}

void spoil_text(Site site) {
  Choices& choices = site.choices;
  if (site.item.bytes.empty() || choices.one_in(2)) resize_string(site);
  Bytes bad(1,
            static_cast<char>(choices.one_in(2) ? choices.between(0x80, 0xff)
                                                : choices.among({0xc0, 0xe0, 0xed, 0xf0, 0xf4})));
  for (std::size_t left = choices.below(4); left > 0; --left) {
    bad += static_cast<char>(choices.between(0x80, 0xbf));
  }
  site.item.bytes.insert(position_in(choices, site.item.bytes), bad);
}

void resize_container(Site site) {
  Choices& choices = site.choices;
  std::vector<Item>& parts = site.item.parts;
  const std::size_t count =
      random_amount(choices, choices.one_in(30) ? kLongestMutatedContainer : 1200);
  const std::size_t style = choices.below(16);
  const Item filler = any_scalar(choices, choices.below(9));
  const std::string stem = choices.one_in(2) ? "" : generators::random_name(choices);
  const bool counts_down = choices.one_in(3);
  for (std::size_t i = parts.size() / site.item.stride(); i < count; ++i) {
    const std::size_t number = counts_down ? count - i : i;
    if (site.item.is_map()) parts.push_back(text_item(fmt::format("{}{}", stem, number)));
    parts.push_back(style < 10 && count < 2000 ? any_scalar(choices, style)
                    : style < 13               ? filler
                                               : item_of(i % 24));
  }
  parts.resize(count * site.item.stride());
}

// Puts the part anywhere in a long container.
void bury(Site site) {
  Item crowd{site.choices.among({Major::array, Major::map})};
  resize_container({site.choices, crowd, site.other});
  if (crowd.parts.empty()) return;
  const std::size_t count = crowd.parts.size() / crowd.stride();
  const std::size_t at = site.choices.one_in(4) ? count - 1 : site.choices.below(count);
  crowd.parts[((at + 1) * crowd.stride()) - 1] = std::move(site.item);
  site.item = std::move(crowd);
}

void plant_fault(Site site) {
  replace_with_fault(site);
  // A check that a decoder skips at one depth or position shows only if the fault is right there.
  if (!site.choices.one_in(4)) site.choices.among({nest, nest, bury})(site);
}

// Drops, moves or copies an element or an entry. A copied key may change a little.
void rearrange(Site site) {
  Choices& choices = site.choices;
  std::vector<Item>& parts = site.item.parts;
  if (parts.empty() || choices.one_in(4)) resize_container(site);
  if (parts.empty()) return;
  const auto stride = static_cast<std::ptrdiff_t>(site.item.stride());
  const auto place = [&](std::size_t beyond) {
    return parts.begin() +
           (stride * static_cast<std::ptrdiff_t>(choices.below((parts.size() / stride) + beyond)));
  };
  const auto from = place(0);
  std::vector<Item> taken(from, from + stride);
  const std::size_t action = choices.below(5);
  if (action < 2) parts.erase(from, from + stride);
  if (action == 2 && taken[0].is_string()) overwrite_character({choices, taken[0], site.other});
  if (action == 3 && taken[0].is_string() && choices.one_in(2)) {
    resize_string({choices, taken[0], site.other});
    parts.insert(place(1), taken.begin(), taken.end());
    if (choices.one_in(2)) taken[0].bytes += 'y';
  }
  if (action > 0) parts.insert(place(1), taken.begin(), taken.end());
}

// Gives a map a member of another map, which is how keys cross between union arms.
void borrow_entry(Site site) {
  std::vector<const Item*> maps;
  collect_parts(
      site.other, [](const Item& item) { return item.is_map() && !item.parts.empty(); }, maps);
  if (maps.empty() || !site.item.is_map()) return;
  const std::vector<Item>& theirs = site.choices.pick(maps)->parts;
  const std::size_t at = 2 * site.choices.below(theirs.size() / 2);
  std::vector<Item>& ours = site.item.parts;
  for (std::size_t i = 0; i < ours.size(); i += 2) {
    if (ours[i].bytes != theirs[at].bytes) continue;
    ours[i + 1] = theirs[at + 1];
    return;
  }
  ours.insert(ours.end(), {theirs[at], theirs[at + 1]});
}

struct Mutation {
  void (*apply)(Site);
  bool (Item::*needs)() const = nullptr;
};

constexpr std::array<Mutation, 24> kItemMutations = {{
    {replace_value},
    {replace_number},
    {replace_number},
    {plant_fault},
    {plant_fault},
    {plant_fault},
    {replace_with_sweep},
    {borrow_part},
    {widen_head},
    {nest},
    {bury},
    {resize_string, &Item::is_string},
    {resize_string, &Item::is_string},
    {resize_string, &Item::is_string},
    {insert_characters, &Item::is_string},
    {insert_characters, &Item::is_string},
    {overwrite_character, &Item::is_string},
    {spoil_text, &Item::is_string},
    {spoil_text, &Item::is_string},
    {resize_container, &Item::is_container},
    {rearrange, &Item::is_container},
    {rearrange, &Item::is_map},
    {rearrange, &Item::is_container},
    {borrow_entry, &Item::is_map},
}};

// Keys count only for a change to a string, and then less than values do. Each level of the tree
// gets its share, however many parts lie below it.
Item* find_site(Choices& choices, Item& root, const Mutation& mutation) {
  for (int attempt = 0; attempt < 8; ++attempt) {
    Item* item = &root;
    Item* found = nullptr;
    for (std::size_t fitting = 0;;) {
      const bool fits = mutation.needs == nullptr || (item->*mutation.needs)();
      if (fits && choices.below(++fitting + 1) < 2) found = item;
      if (item->parts.empty()) break;
      const std::size_t at = choices.below(item->parts.size());
      const bool spares_key = item->is_map() && !choices.one_in(mutation.needs == nullptr ? 20 : 3);
      item = &item->parts[spares_key ? at | 1U : at];
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

}  // namespace

void mutate_item(Choices& choices, Item& root, const Item& other) {
  while (true) {
    const Mutation& mutation = choices.pick(kItemMutations);
    if (Item* item = find_site(choices, root, mutation))
      return mutation.apply({choices, *item, other});
  }
}

std::vector<Item> sweep_a_string(Choices& choices, Item root) {
  std::vector<Item> row;
  Item* string = find_site(choices, root, {nullptr, &Item::is_string});
  if (string == nullptr) return row;
  const std::size_t others = write_item(root).size();
  for_each_swept_size(choices, others, [&](std::size_t size) {
    string->bytes = filled_with("abcdefghijklmnopqrstuvw", size);
    row.push_back(root);
  });
  return row;
}

}  // namespace wireproof::fuzz
