#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wireproof {

// How bytes reach a candidate. The rules make the result the same for all.
enum class Delivery : std::uint8_t { whole, split, bytewise, joined };

std::string_view name_of(Delivery delivery);
// Throws Error.
Delivery parse_delivery(std::string_view name);

// The pieces of one write. `split` cuts inside the header, in the middle and before the last byte.
std::vector<std::string_view> cut_for(Delivery delivery, std::string_view bytes);

}  // namespace wireproof
