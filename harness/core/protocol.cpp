#include "harness/core/protocol.h"

#include <fmt/core.h>

#include "harness/core/text.h"
#include "protocol_list.h"

namespace wireproof {

#define WIREPROOF_DECLARE(folder) \
  namespace folder {              \
  Protocol describe_protocol();   \
  }
WIREPROOF_PROTOCOLS(WIREPROOF_DECLARE)
#undef WIREPROOF_DECLARE

namespace {

std::vector<Protocol> describe_protocols() {
  std::vector<Protocol> all;
#define WIREPROOF_DESCRIBE(folder) all.push_back(folder::describe_protocol());
  WIREPROOF_PROTOCOLS(WIREPROOF_DESCRIBE)
#undef WIREPROOF_DESCRIBE
  for (Protocol& protocol : all) {
    for (Role& role : protocol.roles) role.protocol = &protocol;
  }
  return all;
}

// Remembers the names that did not match, for the error.
class NameSearch {
 public:
  explicit NameSearch(std::string_view wanted) : wanted_(wanted) {}

  bool is(std::string_view name) {
    if (name != wanted_) others_.append(others_.empty() ? "" : ", ").append(name);
    return name == wanted_;
  }

  [[noreturn]] void fail(std::string_view what) const {
    throw Error(fmt::format("there is no {} \"{}\"; choose from {}", what, abbreviate(wanted_, 80),
                            others_));
  }

 private:
  std::string_view wanted_;
  std::string others_;
};

}  // namespace

std::span<const Protocol> protocols() {
  static const std::vector<Protocol> all = describe_protocols();
  return all;
}

const Protocol& find_protocol(std::string_view name) {
  NameSearch search(name);
  for (const Protocol& protocol : protocols()) {
    if (search.is(protocol.name)) return protocol;
  }
  search.fail("protocol");
}

const Layer& find_layer(std::string_view name) {
  NameSearch search(name);
  for (const Protocol& protocol : protocols()) {
    for (const Layer* layer : protocol.layers) {
      if (search.is(layer->name())) return *layer;
    }
  }
  search.fail("layer");
}

const Role& find_role(std::string_view name) {
  NameSearch search(name);
  for (const Protocol& protocol : protocols()) {
    for (const Role& role : protocol.roles) {
      if (search.is(role.name)) return role;
    }
  }
  search.fail("role");
}

const Role& role_on(const Protocol& protocol, Side side) {
  for (const Role& role : protocol.roles) {
    if (role.side == side) return role;
  }
  throw Error(fmt::format("{} has no {} role", protocol.name, name_of(side)));
}

}  // namespace wireproof
