#pragma once

#include "fuzzers/campaign/subject.h"

namespace wireproof::fuzz {

// What the subjects for codecs and for roles share.
class AdapterSubject : public Subject {
 public:
  explicit AdapterSubject(const AdapterOptions& options) : judge_(options) {}

  std::string name() const override { return judge_.profile().name; }
  void restart() override;
  void set_timeout(Clock::duration timeout) override { judge_.set_timeout(timeout); }
  std::optional<std::vector<std::uint32_t>> take_coverage() override;

  virtual bool has_work() const = 0;

 protected:
  // The cause of a crash, from what the candidate said as it died.
  static std::string crash_slug(const Defect& defect);

  AdapterJudge judge_;
};

std::unique_ptr<AdapterSubject> codec_subject(const CodecFormat& format,
                                              const AdapterOptions& options);
std::unique_ptr<AdapterSubject> role_subject(const scenarios::Scenario& scenario,
                                             const AdapterOptions& options);

}  // namespace wireproof::fuzz
