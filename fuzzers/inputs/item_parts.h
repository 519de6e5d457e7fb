#pragma once

#include "fuzzers/inputs/item.h"

// What mutations build new parts from.
namespace wireproof::fuzz {

Item text_item(Bytes bytes);
// Any number gives a valid character.
void append_character(Bytes& text, char32_t code_point);
char32_t any_character(Choices& choices);
// Exactly `length` bytes that end in whole units.
Bytes filled_with(std::string_view unit, std::size_t length);

// Each style below 7 is one kind of valid number.
Item any_number(Choices& choices, std::size_t style);
Item any_scalar(Choices& choices, std::size_t style);

// A sweep holds many consecutive sizes, characters or numbers. A fault behind one exact size then
// takes hundreds of inputs to find, where random sizes take hundreds of thousands.
Item random_sweep(Choices& choices);
// Each size costs itself and `overhead` of the sweep's room.
void for_each_swept_size(Choices& choices, std::size_t overhead,
                         const std::function<void(std::size_t)>& visit);

}  // namespace wireproof::fuzz
