#include "harness/connect/http_head.h"

#include <algorithm>

#include "harness/core/text.h"

namespace wireproof {

std::size_t http_head_size(std::string_view bytes) {
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  const std::size_t place = bytes.find(kBlankLine);
  return place == std::string_view::npos ? 0 : place + kBlankLine.size();
}

std::string_view http_subject(std::string_view head) {
  head = head.substr(0, head.find('\r'));
  take_word(head);
  return take_word(head);
}

std::vector<HttpField> http_fields(std::string_view head) {
  std::vector<HttpField> fields;
  for (std::size_t start = head.find('\n') + 1, end = 0;
       (end = head.find('\n', start)) != std::string_view::npos; start = end + 1) {
    const std::string_view line = head.substr(start, end + 1 - start);
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    fields.push_back({lower_case(line.substr(0, colon)), trim(line.substr(colon + 1)), line});
  }
  return fields;
}

}  // namespace wireproof
