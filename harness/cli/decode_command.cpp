#include <fmt/core.h>

#include "harness/cli/common_options.h"
#include "harness/core/annotation.h"
#include "harness/core/files.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kRowsBeforeAFault = 16;

// Prints each payload of a layer as it arrives, and holds no more than one.
class StreamPrinter {
 public:
  StreamPrinter(const Layer& layer, Limits limits)
      : layer_(layer), limits_(std::move(limits)), framer_(layer.framer(limits_)) {}

  // Both return false at the first fault, once it is printed.
  bool push(std::string_view chunk) {
    if (!framer_) {
      whole_ += chunk;
      return whole_.size() <= layer_.max_payload(limits_) || end();
    }
    const std::optional<Fault> fault =
        framer_->push(chunk, [this](std::string_view payload) { return print_payload(payload); });
    static_cast<void>(std::fflush(stdout));
    return !fault || print_fault(*fault);
  }

  bool end() {
    const std::optional<Fault> fault = framer_ ? framer_->end() : print_payload(whole_);
    return !fault || print_fault(*fault);
  }

 private:
  std::optional<Fault> print_payload(std::string_view payload) {
    if (std::optional<Fault> fault = layer_.validate(payload, limits_)) {
      bad_wire_ = layer_.frame(payload);
      bad_offset_ = bad_wire_.size() - payload.size() + fault->offset;
      return fault;
    }
    layer_.print(payload, limits_, [](std::string_view json) { print(printable(json)); });
    print("\n");
    return std::nullopt;
  }

  bool print_fault(const Fault& fault) const {
    if (!bad_wire_.empty()) {
      std::vector<AnnotatedRow> rows =
          annotate_bytes(layer_, bad_wire_, limits_, kRowsBeforeAFault);
      for (AnnotatedRow& row : rows) row.offset += fault.offset - bad_offset_;
      print(format_rows(rows) + '\n');
    }
    print(
        printable(fmt::format("byte {} breaks {}: {}\n", fault.offset, fault.rule, fault.message)));
    return false;
  }

  const Layer& layer_;
  Limits limits_;
  std::unique_ptr<Framer> framer_;
  Bytes whole_;
  // The payload with the fault, framing included, and where in that the fault is.
  Bytes bad_wire_;
  std::size_t bad_offset_ = 0;
};

struct DecodeCommand {
  static constexpr std::string_view kNoHex{"\0", 1};  // no argument can hold a NUL

  std::string layer_name;
  std::string file = "-";
  std::string hex{kNoHex};
  LimitOptions limits;

  int run() const {
    const Layer& layer = find_layer(layer_name);
    StreamPrinter printer(layer, limits.read(layer.limits()));
    if (hex != kNoHex && file != "-") throw Error("give a file or --hex, not both");
    const auto push = [&](std::string_view chunk) { return printer.push(chunk); };
    const bool is_valid =
        (hex != kNoHex ? push(from_hex(hex)) : read_in_chunks(file, push)) && printer.end();
    return is_valid ? kExitOk : kExitRuleBroken;
  }
};

}  // namespace

void add_decode_command(Command& program) {
  Command command = program.add(
      "decode", "Print wire bytes as JSON, or point at the first bad byte",
      "  wireproof decode pi-cbor --hex 'a1 61 61 f6'\n  wireproof decode pi-client capture.bin");
  const auto decode = std::make_shared<DecodeCommand>();
  command.option("LAYER", "", decode->layer_name, "What the bytes are")
      .one_of(layer_names())
      .required();
  command.option("FILE", "", decode->file, "The bytes (default: standard input)");
  command.option("--hex", "HEX", decode->hex, "The bytes, in hex");
  decode->limits.add_to(command);
  command.action([decode] { return decode->run(); });
}

}  // namespace wireproof
