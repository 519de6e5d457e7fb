#pragma once

#include "fuzzers/campaign/journal.h"
#include "harness/runner/known_failures.h"

// Each runs until its time is up or a signal comes, and says whether it found a broken rule.
namespace wireproof::fuzz {

using SubjectFactory = std::function<std::unique_ptr<Subject>()>;

// Wireproof's own search, which needs no compiler. `subject` is the first job's.
bool run_campaign(const CampaignOptions& options, Subject& subject,
                  const SubjectFactory& make_subject, const KnownFailures& known);

enum class Engine : std::uint8_t { libfuzzer, afl };

// `program` is built for the engine, and links fuzzers/engines/entry.cpp.
bool run_engine(const CampaignOptions& options, Engine engine, const std::string& program,
                const KnownFailures& known);

}  // namespace wireproof::fuzz
