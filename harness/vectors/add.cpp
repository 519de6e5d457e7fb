#include "harness/vectors/add.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "fuzzers/generators/generators.h"
#include "harness/core/catalogue.h"
#include "harness/core/files.h"
#include "harness/core/text.h"
#include "harness/runner/suite.h"
#include "harness/vectors/fingerprint.h"
#include "harness/vectors/reference_result.h"

namespace wireproof {
namespace {

// Whether every language's maps and strings can hold the value.
bool is_portable(const Value& value) {
  std::set<std::string_view> keys;
  const auto is_portable_entry = [&](const Value::Entry& entry) {
    return keys.insert(entry.key).second && is_utf8(entry.key) && is_portable(entry.value);
  };
  return is_utf8(value.text()) && std::ranges::all_of(value.items(), is_portable) &&
         std::ranges::all_of(value.entries(), is_portable_entry);
}

generators::Label label_valid_input(const Vector& vector) {
  if (vector.value) return generators::label_valid_value(*vector.layer, *vector.value);
  const Value::Array& items = vector.steps.front().items;
  if (items.size() == 1) return generators::label_valid_value(*vector.layer, items.front());
  return {{std::string(vector.layer->chunking_rule())},
          fmt::format("The stream has {}.", counted(items.size(), "frame"))};
}

generators::Label label_fault(const Fault& fault, Operation operation) {
  const std::string place =
      operation == Operation::decode ? fmt::format(" at byte {}", fault.offset) : "";
  return {{std::string(fault.rule)},
          printable(fmt::format("The fault{}: {}.", place, fault.message))};
}

// The steps of a vector are a push and the end.
void complete_vector(Vector& vector) {
  const std::optional<Fault> fault = fill_in_reference_result(vector);
  if (vector.decodes_stream() && vector.steps.front().fails) vector.steps.pop_back();
  if (fault && find_rule(fault->rule)->level == Level::either) vector.verdict = Verdict::either;
  generators::Label label =
      fault ? label_fault(*fault, vector.operation) : label_valid_input(vector);
  vector.rules = std::move(label.rules);
  vector.reason = std::move(label.reason);
  vector.id =
      fmt::format("added/{}/{:012x}", vector.layer->name(), fingerprint_of_input(vector) >> 16U);
}

// Keeps out other commands that add to a file of the same folder.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder)
      : descriptor_(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    ::flock(descriptor_, LOCK_EX);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { ::close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

Vector vector_for_bytes(const Layer& layer, Bytes wire, const Limits& limits) {
  Vector vector{.layer = &layer, .operation = Operation::decode, .limits = limits};
  if (layer.is_stream()) {
    vector.steps = {Step{std::move(wire)}, Step{}};
  } else {
    vector.bytes = std::move(wire);
  }
  complete_vector(vector);
  return vector;
}

Vector vector_for_value(const Layer& layer, Value value, const Limits& limits) {
  if (!is_portable(value)) {
    throw Error(
        "an encoder cannot be given a repeated key or text that is not UTF-8; add the bytes "
        "instead");
  }
  Vector vector{
      .layer = &layer, .operation = Operation::encode, .limits = limits, .value = std::move(value)};
  complete_vector(vector);
  generators::add_encoder_rule(vector);
  return vector;
}

void append_vector(const std::filesystem::path& file, const Vector& vector) {
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  std::filesystem::create_directories(folder);
  const FolderLock lock(folder);
  std::string text = std::filesystem::exists(file) ? read_file(file) : "";
  const std::string_view newline = text.contains("\r\n") ? "\r\n" : "\n";
  if (!text.empty() && !text.ends_with('\n')) text += newline;
  text.append(write_vector(vector)).append(newline);

  Suite().add_text(file, text);
  if (const Suite built_in = Suite::built_in(); built_in.find(vector.id) != nullptr) {
    throw Error(fmt::format("the built-in suite has the id {}", vector.id));
  }
  write_file(file, text, IfExists::replace);
}

}  // namespace wireproof
