#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "harness/core/catalogue.h"
#include "harness/core/embedded.h"
#include "harness/core/text.h"
#include "harness/core/vector.h"
#include "harness/script/script.h"

namespace wireproof {
namespace {

constexpr std::size_t kDeepestBlock = 32;

struct Signature {
  std::string name;
  std::string_view inside;  // what stands between the brackets
  std::string_view rest;
};

// NAME or NAME(…).
Signature take_signature(std::string_view text, bool to_last_bracket) {
  std::size_t length = name_length(text);
  while (length > 0 && length < text.size() && text[length] == '-') {
    length += 1 + name_length(text.substr(length + 1));
  }
  if (length == 0) throw Error("a name is missing");
  Signature signature{std::string(text.substr(0, length)), {}, trim(text.substr(length))};
  if (!signature.rest.starts_with('(')) return signature;
  const std::size_t end = to_last_bracket ? signature.rest.rfind(')') : signature.rest.find(')');
  if (end == std::string_view::npos) throw Error("a ) is missing");
  signature.inside = signature.rest.substr(1, end - 1);
  signature.rest = trim(signature.rest.substr(end + 1));
  return signature;
}

std::vector<std::string> parameter_names(std::string_view list) {
  std::string spaced(list);
  std::ranges::replace(spaced, ',', ' ');
  std::vector<std::string> names = split_words(spaced);
  for (const std::string& name : names) {
    if (name_length(name) != name.size()) throw Error(fmt::format("\"{}\" is not a name", name));
  }
  return names;
}

void expect_nothing(std::string_view rest) {
  if (!rest.empty()) throw Error(fmt::format("\"{}\" is not expected here", abbreviate(rest, 40)));
}

void read_amount(std::string_view text, Limits& amounts) {
  const std::string_view name = take_word(text);
  std::uint32_t amount = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), amount);
  if (error != std::errc() || end != text.end()) throw Error("a name and a count must follow");
  amounts.set(name, amount);
}

class ScriptParser {
 public:
  ScriptParser(std::string_view text, std::string_view file) {
    defaults_.file = file;
    defaults_.definitions = {std::make_shared<Definitions>()};
    for_each_line(text, file, [this](std::string_view line, std::size_t number) {
      line_ = line;
      line_number_ = number;
      parse_line();
    });
    if (!open_blocks_.empty()) fail_at(open_blocks_.back().line, "this block has no \"end\"");
    for (const Script& script : scripts_) check_complete(script);
  }

  std::vector<Script> take_scripts() { return std::move(scripts_); }
  const Definitions& file_definitions() const { return *defaults_.definitions[0]; }

 private:
  struct OpenBlock {
    Block* block;
    Statement* owner;  // null for a define
    std::size_t line;
  };

  Script& current() { return scripts_.empty() ? defaults_ : scripts_.back(); }

  void parse_line() {
    std::string_view rest = line_;
    const std::string_view word = take_word(rest);
    if (word == "case") {
      start_case(rest);
    } else if (word == "never" || word == "skip") {
      std::optional<EventLine> event = parse_event_line(rest);
      if (!event) throw Error(fmt::format("an expectation must follow \"{}\"", word));
      add(word == "never" ? Statement::Kind::never : Statement::Kind::skip).event =
          std::move(*event);
    } else if (std::optional<EventLine> event = parse_event_line(line_)) {
      add(Statement::Kind::event).event = std::move(*event);
    } else if (!parse_header(word, rest) && !parse_structure(word, rest)) {
      if (take_word(rest) != "use")
        throw Error(fmt::format("\"{}\" is not a keyword", abbreviate(word, 40)));
      parse_use(rest).event.connection = word;
    }
    if (!scripts_.empty()) current().text = {current().text.begin(), line_.end()};
  }

  void start_case(std::string_view id) {
    if (!open_blocks_.empty()) {
      throw Error(fmt::format("the block of line {} has no \"end\"", open_blocks_.back().line));
    }
    check_case_id(id);
    Script& script = scripts_.emplace_back(defaults_);
    script.id = id;
    script.line = line_number_;
    script.text = line_;
    script.definitions.insert(script.definitions.begin(), std::make_shared<Definitions>());
    has_own_rules_ = false;
  }

  bool parse_header(std::string_view word, std::string_view rest) {
    Script& script = current();
    if (word == "role") {
      script.role = &find_role(rest);
    } else if (word == "why") {
      script.why = rest;
    } else if (word == "rules") {
      parse_rules(split_words(rest));
    } else if (word == "limit" || word == "timer") {
      read_amount(rest, word == "limit" ? script.limits : script.timers);
    } else if (word == "needs") {
      for (std::string& capability : split_words(rest))
        script.needs.push_back(std::move(capability));
    } else if (word == "stock") {
      expect_nothing(rest);
      script.stock = true;
    } else if (word == "deliver") {
      script.deliveries.clear();
      while (script.deliveries.empty() || !rest.empty())
        script.deliveries.push_back(parse_delivery(take_word(rest)));
    } else {
      return false;
    }
    return true;
  }

  void parse_rules(const std::vector<std::string>& rules) {
    if (rules.empty()) throw Error("a rule id must follow \"rules\"");
    for (const std::string& rule : rules) check_rule_id(rule);
    if (!open_blocks_.empty() || !scripts_.empty()) add(Statement::Kind::rules).name = rules[0];
    if (!open_blocks_.empty() && open_blocks_[0].owner == nullptr) return;
    // A case's own rules come before those of its file.
    Script& script = current();
    const bool leads = !std::exchange(has_own_rules_, true) && script.body.size() <= 1;
    std::vector<std::string> merged = leads ? rules : script.rules;
    for (const std::string& rule : leads ? script.rules : rules) {
      if (std::ranges::find(merged, rule) == merged.end()) merged.push_back(rule);
    }
    script.rules = std::move(merged);
  }

  bool parse_structure(std::string_view word, std::string_view rest) {
    if (word == "let") {
      parse_let(rest);
    } else if (word == "define") {
      parse_define(rest);
    } else if (word == "use") {
      parse_use(rest);
    } else if (word == "repeat") {
      Statement& repeat = add(Statement::Kind::repeat);
      repeat.arguments.push_back(parse_pattern(take_word(rest)));
      repeat.name = take_word(rest);
      open_block(&repeat.blocks.emplace_back(), &repeat, rest);
    } else if (word == "any" || word == "either") {
      Statement& group = add(word == "any" ? Statement::Kind::any : Statement::Kind::either);
      open_block(&group.blocks.emplace_back(), &group, rest);
    } else if (word == "or" || word == "end") {
      close_block(word == "or", rest);
    } else if (word == "settle") {
      expect_nothing(rest);
      add(Statement::Kind::settle);
    } else {
      return false;
    }
    return true;
  }

  void parse_let(std::string_view text) {
    const Signature signature = take_signature(text, false);
    if (!signature.rest.starts_with('=')) throw Error("a = is missing");
    Pattern body = parse_pattern(trim(signature.rest.substr(1)));
    if (signature.inside.data() != nullptr || (scripts_.empty() && open_blocks_.empty())) {
      current().definitions[0]->functions[signature.name] = {parameter_names(signature.inside),
                                                             std::move(body)};
      return;
    }
    Statement& let = add(Statement::Kind::let);
    let.name = signature.name;
    let.arguments.push_back(std::move(body));
  }

  void parse_define(std::string_view text) {
    if (!open_blocks_.empty()) throw Error("\"define\" cannot stand inside a block");
    const Signature signature = take_signature(text, false);
    Definitions::Procedure& procedure = current().definitions[0]->procedures[signature.name];
    procedure = {parameter_names(signature.inside), {}, defaults_.file};
    open_block(&procedure.body, nullptr, signature.rest);
  }

  Statement& parse_use(std::string_view text) {
    const Signature signature = take_signature(text, true);
    expect_nothing(signature.rest);
    Statement& use = add(Statement::Kind::use);
    use.name = signature.name;
    if (!signature.inside.empty())
      use.arguments = parse_pattern(fmt::format("$f({})", signature.inside)).children;
    return use;
  }

  void open_block(Block* block, Statement* owner, std::string_view rest) {
    expect_nothing(rest);
    if (open_blocks_.size() == kDeepestBlock)
      throw Error(fmt::format("blocks nest at most {} deep", kDeepestBlock));
    open_blocks_.push_back({block, owner, line_number_});
  }

  void close_block(bool opens_branch, std::string_view rest) {
    expect_nothing(rest);
    if (open_blocks_.empty()) throw Error("no block is open");
    OpenBlock& open = open_blocks_.back();
    const bool is_branch = open.owner != nullptr && open.owner->kind == Statement::Kind::either;
    if (is_branch && (open.block->empty() || open.block->front().kind != Statement::Kind::event)) {
      throw Error("each branch of \"either\" must start with an expectation");
    }
    if (opens_branch && !is_branch) throw Error(R"("or" belongs inside "either")");
    if (opens_branch) {
      open.block = &open.owner->blocks.emplace_back();
    } else {
      open_blocks_.pop_back();
    }
  }

  Statement& add(Statement::Kind kind) {
    if (open_blocks_.empty() && scripts_.empty()) throw Error("a \"case\" line must come first");
    Block& block = open_blocks_.empty() ? current().body : *open_blocks_.back().block;
    return block.emplace_back(Statement{.kind = kind, .line = line_number_});
  }

  void check_complete(const Script& script) const {
    if (script.role == nullptr) fail_at(script.line, "the case has no \"role\" line");
    if (script.rules.empty()) fail_at(script.line, "the case has no \"rules\" line");
    if (std::ranges::all_of(script.body,
                            [](const Statement& s) { return s.kind == Statement::Kind::rules; })) {
      fail_at(script.line, "the case has no events");
    }
    const auto check_known = [&](std::string_view name) {
      if (!role_offers(*script.role, name)) {
        fail_at(script.line,
                fmt::format("{} has no limit or capability \"{}\"", script.role->name, name));
      }
    };
    for (const Value::Entry& limit : script.limits.entries()) check_known(limit.key);
    for (const Value::Entry& timer : script.timers.entries()) check_known(timer.key);
    for (const std::string& capability : script.needs) check_known(capability);
  }

  static bool role_offers(const Role& role, std::string_view name) {
    const std::span<const LimitSpec> limits = role.protocol->client_messages->limits();
    return std::ranges::find(role.capabilities, name) != role.capabilities.end() ||
           std::ranges::find(limits, name, &LimitSpec::name) != limits.end();
  }

  [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const {
    throw Error(fmt::format("{}:{}: {}", defaults_.file, line, cause));
  }

  std::string_view line_;
  std::size_t line_number_ = 0;
  Script defaults_;
  std::vector<Script> scripts_;
  std::vector<OpenBlock> open_blocks_;
  bool has_own_rules_ = false;
};

}  // namespace

std::vector<Script> parse_scripts(std::string_view text, std::string_view file) {
  return ScriptParser(text, file).take_scripts();
}

const Definitions& prelude_of(const Role& role) {
  static const auto preludes = [] {
    std::map<std::string_view, Definitions> all;
    for (const Protocol& protocol : protocols()) {
      for (const Role& each : protocol.roles) {
        const std::string path = fmt::format("vectors/{}/{}.prelude", protocol.name, each.name);
        all[each.name] = ScriptParser(embedded_text(path), path).file_definitions();
      }
    }
    return all;
  }();
  return preludes.at(role.name);
}

}  // namespace wireproof
