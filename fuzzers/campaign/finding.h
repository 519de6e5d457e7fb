#pragma once

#include <filesystem>

#include "fuzzers/campaign/subject.h"

namespace wireproof::fuzz {

// A small input that makes a subject fail, and how surely.
struct Finding {
  Bytes input{};
  Failure failure{};
  std::size_t failures = 0;
  std::size_t tries = 0;
};

// The simplest input with the same symptom that the time allows.
Finding shrink(Subject& subject, const InputFormat& format, Finding finding,
               const std::function<bool()>& has_time);
// Tries the input on a fresh process, and counts.
Finding confirm(Subject& subject, Finding finding);

// "fuzz/TARGET/CAUSE", which a list of known failures may hold.
std::string cause_id(const Target& target, const Failure& failure);
std::string finding_id(const Target& target, const Finding& finding);
std::string finding_file_name(const Subject& subject, const Finding& finding);
// Comments that say all about it, then the case.
std::string finding_text(const Target& target, const Subject& subject, const Finding& finding);
// One printable line.
std::string headline_of(const Defect& defect);

// What the comments of a finding's file say. All of it is empty for any other file.
struct FindingHeader {
  std::string target;
  std::string cause;
  std::string outcome;
  std::optional<Bytes> input;
};

// Throws an Error that names the file and the line.
FindingHeader read_finding_header(std::string_view text, const std::string& file);

}  // namespace wireproof::fuzz
