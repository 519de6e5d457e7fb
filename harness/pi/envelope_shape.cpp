#include "harness/pi/envelope_shape.h"

#include <fmt/core.h>

#include <bit>

#include "harness/core/json.h"
#include "harness/pi/envelope.h"

namespace wireproof::pi {
namespace {

template <class... Keys>
constexpr std::uint32_t key_set(Keys... keys) {
  return ((1U << static_cast<unsigned>(keys)) | ...);
}

std::string_view name_of_key(Key key) { return kKeyNames.at(static_cast<std::size_t>(key)); }

// Each check returns whether it holds, and the first that does not leaves its fault.
class SchemaCheck {
 public:
  explicit SchemaCheck(const EnvelopeShape& shape) : shape_(shape), top_(shape.top) {}

  std::optional<Fault> run(Side from) {
    if (shape_.root.kind != Value::Kind::map) {
      fail(0, "a message that is not a map");
    } else if (!top_.has(Key::type) || top_[Key::type].kind != Value::Kind::text) {
      fail(0, "a message with no \"type\" text");
    } else if (check_type(top_[Key::type].data, from) && shape_.byte_string_offset) {
      fail(*shape_.byte_string_offset, "a byte string, which is not JSON");
    }
    return std::move(fault_);
  }

 private:
  bool check_type(std::string_view type, Side from) {
    if (from == Side::client) {
      if (type == "request") return request();
      if (type == "cancel") return cancel();
      if (type == "hello") return client_hello();
    } else {
      if (type == "response") return response();
      if (type == "service_update") return service_update();
      if (type == "attachment") return attachment();
      if (type == "hello") return server_hello();
      if (type == "hello_error") return hello_error();
    }
    return fail(top_[Key::type].offset,
                fmt::format("a {} sends no message of type {}", name_of(from), preview(type, 60)));
  }

  bool client_hello() {
    return envelope("pi.envelope.client-hello", key_set(Key::version)) &&
           require(top_, Key::version, "an integer of 0 or more", [](const CborItem& item) {
             // -0 is an integer that is not below 0.
             return item.kind == Value::Kind::integer
                        ? item.integer() >= 0
                        : item.kind == Value::Kind::real && item.real() == 0;
           });
  }

  bool request() {
    return envelope("pi.envelope.request", key_set(Key::id, Key::target, Key::call)) &&
           id(top_, Key::id) && target();
  }

  bool cancel() {
    return envelope("pi.envelope.cancel", key_set(Key::id, Key::target)) && id(top_, Key::id) &&
           target();
  }

  bool server_hello() {
    return envelope("pi.envelope.server-hello", key_set(Key::version, Key::server_id)) &&
           require(top_, Key::version, "8",
                   [](const CborItem& item) {
                     return item.kind == Value::Kind::integer && item.integer() == kProtocolVersion;
                   }) &&
           server_id(top_);
  }

  bool hello_error() { return envelope("pi.envelope.hello-error", key_set(Key::error)) && error(); }

  bool response() {
    constexpr std::string_view kRule = "pi.envelope.response";
    const bool failed =
        top_.has(Key::ok) && top_[Key::ok].kind == Value::Kind::boolean && top_[Key::ok].bits == 0;
    const std::uint32_t outcome =
        failed ? key_set(Key::error) : top_.present() & key_set(Key::result);
    return envelope(kRule, key_set(Key::id, Key::ok) | outcome) && id(top_, Key::id) &&
           of_kind(top_, Key::ok, Value::Kind::boolean, "a boolean") && (!failed || error());
  }

  bool service_update() {
    return envelope("pi.envelope.service-update", key_set(Key::subscription_id, Key::update)) &&
           id(top_, Key::subscription_id);
  }

  bool attachment() {
    return envelope("pi.envelope.attachment", key_set(Key::attachment)) &&
           (top_[Key::attachment].kind == Value::Kind::null || route(Key::attachment));
  }

  bool target() {
    const bool names_session =
        (shape_.nested.present() & key_set(Key::session_id, Key::attachment_id)) != 0;
    if (names_session) return route(Key::target);
    return nested(Key::target, key_set(Key::server_id)) && server_id(shape_.nested);
  }

  bool route(Key key) {
    return nested(key, key_set(Key::server_id, Key::session_id, Key::attachment_id)) &&
           server_id(shape_.nested) && id(shape_.nested, Key::session_id) &&
           id(shape_.nested, Key::attachment_id);
  }

  bool error() {
    return nested(Key::error, key_set(Key::code, Key::message)) && id(shape_.nested, Key::code) &&
           of_kind(shape_.nested, Key::message, Value::Kind::text, "text");
  }

  bool envelope(std::string_view rule, std::uint32_t keys) {
    rule_ = rule;
    return exact_keys(top_, keys | key_set(Key::type), 0);
  }

  bool nested(Key key, std::uint32_t keys) {
    return of_kind(top_, key, Value::Kind::map, "a map") &&
           exact_keys(shape_.nested, keys, top_[key].offset);
  }

  bool exact_keys(const Members& members, std::uint32_t keys, std::size_t map_offset) {
    return members.present() == keys || wrong_keys(members, keys, map_offset);
  }

  [[gnu::cold]] bool wrong_keys(const Members& members, std::uint32_t keys,
                                std::size_t map_offset) {
    const std::uint32_t extra = members.present() & ~keys;
    const auto key =
        static_cast<Key>(std::countr_zero(extra != 0 ? extra : keys & ~members.present()));
    if (extra == 0) return fail(map_offset, fmt::format("\"{}\" is missing", name_of_key(key)));
    const bool unknown = key == Key::unknown;
    return fail(unknown ? members.unknown_key().offset : members[key].offset,
                preview(unknown ? members.unknown_key().data : name_of_key(key), 60) +
                    " does not belong here");
  }

  bool id(const Members& members, Key key) {
    return require(members, key, "text that is not empty", [](const CborItem& item) {
      return item.kind == Value::Kind::text && !item.data.empty();
    });
  }

  bool server_id(const Members& members) {
    return require(members, Key::server_id, "a lower-case UUID of version 4",
                   [](const CborItem& item) {
                     return item.kind == Value::Kind::text && is_server_id(item.data);
                   });
  }

  bool of_kind(const Members& members, Key key, Value::Kind kind, std::string_view what) {
    return members[key].kind == kind || wrong_value(members, key, what);
  }

  bool require(const Members& members, Key key, std::string_view what, const auto& holds) {
    return holds(members[key]) || wrong_value(members, key, what);
  }

  [[gnu::cold]] bool wrong_value(const Members& members, Key key, std::string_view what) {
    return fail(members[key].offset, fmt::format("\"{}\" must be {}", name_of_key(key), what));
  }

  [[gnu::cold]] bool fail(std::size_t offset, std::string message) {
    fault_ = Fault{rule_, offset, std::move(message)};
    return false;
  }

  const EnvelopeShape& shape_;
  const Members& top_;
  std::string_view rule_ = "pi.envelope.direction";  // until the type is known
  std::optional<Fault> fault_;
};

}  // namespace

std::optional<Fault> EnvelopeShape::check(Side from) const { return SchemaCheck(*this).run(from); }

bool is_server_id(std::string_view text) {
  constexpr std::string_view kForm = "xxxxxxxx-xxxx-4xxx-xxxx-xxxxxxxxxxxx";
  constexpr std::size_t kVariantAt = 19;
  if (text.size() != kForm.size()) return false;
  std::uint8_t wrong = 0;  // no early exit, so the loop is vectorised
  for (std::size_t i = 0; i < kForm.size(); ++i) {
    const bool hex = static_cast<std::uint8_t>(text[i] - '0') < 10 ||
                     static_cast<std::uint8_t>(text[i] - 'a') < 6;
    wrong |= static_cast<std::uint8_t>(kForm[i] == 'x' ? !hex : text[i] != kForm[i]);
  }
  return wrong == 0 && text[kVariantAt] >= '8' && text[kVariantAt] <= 'b';
}

}  // namespace wireproof::pi
