#pragma once

#include "fuzzers/inputs/codec_input.h"

namespace wireproof::fuzz {

// An input to any of some layers: one byte for the layer, the operation and which limits are set;
// those limits; for a stream, the cuts; and then the bytes. Numbers are LEB128.
class CodecFormat final : public InputFormat {
 public:
  CodecFormat(std::vector<const Layer*> layers, bool encodes)
      : layers_(std::move(layers)), encodes_(encodes) {}

  const std::vector<const Layer*>& layers() const { return layers_; }
  bool takes(const Vector& vector) const;
  CodecInput read(std::string_view bytes) const;
  // All but the bytes, which are what it leaves.
  CodecInput take_header(std::string_view& bytes) const;
  Bytes write(const CodecInput& input) const;

  std::vector<Bytes> seeds(const Suite& suite) const override;
  Bytes mutate(Choices& choices, std::string_view input, std::string_view other) const override;
  std::vector<Edit> simplifications(const Bytes& input) const override;
  std::vector<Bytes> dictionary() const override { return tokens_; }

 private:
  CodecInput generate(Choices& choices, bool must_be_valid) const;
  CodecInput starting_point(Choices& choices, std::string_view given) const;
  void move_to_another_codec(Choices& choices, CodecInput& input) const;
  std::vector<Bytes> make_tokens() const;

  std::vector<const Layer*> layers_;
  bool encodes_;
  std::vector<Bytes> tokens_ = make_tokens();
};

}  // namespace wireproof::fuzz
