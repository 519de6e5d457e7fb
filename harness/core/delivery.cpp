#include "harness/core/delivery.h"

#include <fmt/core.h>

#include <array>

#include "harness/core/error.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::array<std::string_view, 4> kDeliveryNames = {"whole", "split", "bytewise", "joined"};

}  // namespace

std::string_view name_of(Delivery delivery) {
  return kDeliveryNames.at(static_cast<std::size_t>(delivery));
}

Delivery parse_delivery(std::string_view name) {
  for (std::size_t i = 0; i < kDeliveryNames.size(); ++i) {
    if (kDeliveryNames.at(i) == name) return static_cast<Delivery>(i);
  }
  throw Error(fmt::format("\"{}\" is not whole, split, bytewise or joined", abbreviate(name, 80)));
}

std::vector<std::string_view> cut_for(Delivery delivery, std::string_view bytes) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  const auto cut_at = [&](std::size_t offset) {
    if (offset <= start || offset >= bytes.size()) return;
    pieces.push_back(bytes.substr(start, offset - start));
    start = offset;
  };
  if (delivery == Delivery::bytewise) {
    for (std::size_t offset = 1; offset < bytes.size(); ++offset) cut_at(offset);
  } else if (delivery == Delivery::split) {
    // The first cut varies with the size, so that a suite meets every place in a header.
    cut_at(1 + (bytes.size() % 4));
    cut_at(bytes.size() / 2);
    cut_at(bytes.size() - 1);
  }
  pieces.push_back(bytes.substr(start));
  return pieces;
}

}  // namespace wireproof
