#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/candidate/codec_exchange.h"
#include "harness/core/delivery.h"
#include "harness/core/result.h"

namespace wireproof {

// One way to give a vector to a codec.
class Trial {
 public:
  // Whole, and for a stream also split and joined, where that differs.
  static std::vector<Trial> all_of(Vector vector);
  explicit Trial(Vector vector) : input_(std::move(vector)) {}

  // The input to send.
  const Vector& input() const { return input_; }
  // What is wrong with the codec's result, if anything.
  std::optional<Defect> judge(CodecResult result) const;
  // A defect with this trial's evidence, blamed on the vector's rule.
  Defect defect(Outcome outcome, std::string message) const;
  // The defect of going over one of the vector's bounds.
  Defect excess(std::string message, std::size_t bound, std::size_t amount,
                std::string_view unit) const;

 private:
  std::optional<Defect> judge_whole(const CodecResult& result) const;
  std::optional<Defect> judge_steps(const std::vector<StepResult>& results) const;
  Defect mismatch(std::string message, std::string expected, std::string actual) const;
  const std::vector<Step>& expected_steps() const {
    return pieces_.empty() ? input_.steps : unsplit_;
  }

  Vector input_;
  Delivery delivery_ = Delivery::whole;
  // When split: the vector's own steps, and how many steps of the input each became.
  std::vector<Step> unsplit_;
  std::vector<std::size_t> pieces_;
};

// Keeps the first failure, or else the first warning.
void keep_worst(std::optional<Defect>& worst, std::optional<Defect> next);

// Runs every trial of the vector on a codec in this process.
std::optional<Defect> judge_vector(Vector vector,
                                   const std::function<CodecResult(const Vector&)>& codec);

}  // namespace wireproof
