#include "harness/script/player.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/script/conversation.h"
#include "harness/script/memory_stage.h"
#include "harness/script/scope.h"

namespace wireproof {
namespace {

constexpr std::size_t kDeepestUse = 32;
constexpr std::size_t kWorkOfALine = 40;
constexpr std::int64_t kPatientTimerFactor = 20;

// Walks a script's statements, and has the conversation carry them out.
class Player {
 public:
  Player(const Script& script, Stage& stage, const PlayOptions& options)
      : script_(script),
        scope_(script, stage.start_fields()),
        conversation_(*script.role, stage, options),
        file_(script.file),
        line_(script.line) {}

  Playback play() {
    std::optional<Defect> defect;
    try {
      conversation_.blame(script_.rules.at(0));
      run(script_.body, {});
      conversation_.settle();
      defect = conversation_.first_warning();
    } catch (Defect& found) {
      defect = std::move(found);
    } catch (const CandidateFailure& failure) {
      defect = conversation_.defect(failure.outcome(), failure.what());
      defect->outcome = failure.outcome();
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {} (in case {})", file_, line_, error.what(), script_.id));
    }
    if (defect) defect->transcript = conversation_.transcript();
    return {std::move(defect), scope_.variables(), conversation_.had_sends_to_join()};
  }

 private:
  struct Frame {
    Bindings locals{};
    std::string unnamed_connection{};
    std::size_t depth = 0;
  };

  void run(std::span<const Statement> block, const Frame& frame) {
    for (const Statement& statement : block) {
      line_ = statement.line;
      scope_.spend(kWorkOfALine);
      run(statement, frame);
    }
  }

  void run(const Statement& statement, const Frame& frame) {
    switch (statement.kind) {
      case Statement::Kind::event:
        return run_event(statement.event, frame);
      case Statement::Kind::never:
        return conversation_.never(expectation(statement.event, frame));
      case Statement::Kind::skip:
        return conversation_.skip(expectation(statement.event, frame));
      case Statement::Kind::settle:
        return conversation_.settle();
      case Statement::Kind::rules:
        return conversation_.blame(statement.name);
      case Statement::Kind::let:
        return scope_.set(statement.name, scope_.resolve(statement.arguments[0], frame.locals));
      case Statement::Kind::use:
        return run_use(statement, frame);
      case Statement::Kind::repeat:
        return run_repeat(statement, frame);
      case Statement::Kind::any:
        return run_any(statement.blocks[0], frame);
      case Statement::Kind::either:
        return run_either(statement.blocks, frame);
    }
  }

  void run_event(const EventLine& line, const Frame& frame) {
    if (is_expected(line)) {
      Expectation expected = prepared_expectation(line, frame);
      if (group_ != nullptr) return group_->push_back(std::move(expected));
      await({&expected, 1}, true);
      return;
    }
    if (group_ != nullptr) throw Error("\"any\" can hold only expectations");
    std::optional<Value> argument;
    if (line.argument) argument = scope_.evaluate(*line.argument, frame.locals);
    const ConnectionId connection = connection_of(line, frame);
    if (!line.is_for_adapter()) conversation_.prepare(connection, line.kind);
    Event event = make_event(*script_.role->protocol, line.kind, std::move(argument));
    scope_.spend(event.bytes.size() / kWorkOfALine);
    conversation_.send(connection, std::move(event));
  }

  void run_use(const Statement& use, const Frame& frame) {
    if (frame.depth == kDeepestUse) {
      throw Error(
          fmt::format("\"{}\" uses itself, or is used more than {} deep", use.name, kDeepestUse));
    }
    const Definitions::Procedure& procedure = scope_.procedure(use.name);
    const Frame inner{scope_.bind(use.name, procedure.parameters, use.arguments, frame.locals),
                      name_of_connection(use.event, frame), frame.depth + 1};
    // A block's own `rules` lines end with it.
    const std::string outer_rule = conversation_.blamed();
    const std::string_view outer_file = std::exchange(file_, procedure.file);
    run(procedure.body, inner);
    file_ = outer_file;
    conversation_.blame(outer_rule);
  }

  void run_repeat(const Statement& repeat, Frame frame) {
    const Value count = scope_.evaluate(repeat.arguments[0], frame.locals);
    if (!count.is_integer()) throw Error(fmt::format("{} is not a count", preview(count, 40)));
    for (std::int64_t turn = 0; turn < count.integer(); ++turn) {
      scope_.spend(kWorkOfALine);
      frame.locals[repeat.name] = Pattern::literal(turn);
      run(repeat.blocks[0], frame);
    }
  }

  void run_any(const Block& block, const Frame& frame) {
    if (group_ != nullptr) return run(block, frame);
    std::vector<Expectation> group;
    group_ = &group;
    run(block, frame);
    group_ = nullptr;
    while (!group.empty()) {
      scope_.spend(group.size());
      group.erase(group.begin() + static_cast<std::ptrdiff_t>(await(group, true)));
    }
  }

  void run_either(const std::vector<Block>& branches, const Frame& frame) {
    std::vector<Expectation> firsts;
    firsts.reserve(branches.size());
    for (const Block& branch : branches)
      firsts.push_back(prepared_expectation(branch[0].event, frame));
    run(std::span(branches[await(firsts, false)]).subspan(1), frame);
  }

  std::size_t await(std::span<const Expectation> expectations, bool all_are_needed) {
    Conversation::Met met = conversation_.await(expectations, all_are_needed);
    for (auto& [name, value] : met.captures) scope_.set(name, Pattern::literal(std::move(value)));
    return met.which;
  }

  bool is_expected(const EventLine& line) const {
    return line.is_for_adapter() ? line.kind == EventKind::report : line.from == script_.role->side;
  }

  Expectation expectation(const EventLine& line, const Frame& frame) {
    if (!is_expected(line)) throw Error("only what the candidate sends can be expected");
    if (line.kind == EventKind::data || line.kind == EventKind::fragment ||
        line.kind == EventKind::mute) {
      throw Error(fmt::format("\"{}\" can be sent, but not expected", name_of(line.kind)));
    }
    Expectation expected{connection_of(line, frame), line.kind};
    if (!line.argument) return expected;
    expected.pattern = scope_.resolve(*line.argument, frame.locals);
    if (line.kind > EventKind::data && line.kind <= EventKind::pong &&
        expected.pattern.is_literal()) {
      expected.pattern.value = Value::of_bytes(
          make_event(*script_.role->protocol, line.kind, expected.pattern.value).bytes);
    }
    return expected;
  }

  Expectation prepared_expectation(const EventLine& line, const Frame& frame) {
    Expectation expected = expectation(line, frame);
    if (!line.is_for_adapter()) conversation_.prepare(expected.connection, line.kind);
    return expected;
  }

  static const std::string& name_of_connection(const EventLine& line, const Frame& frame) {
    return line.connection.empty() ? frame.unnamed_connection : line.connection;
  }

  ConnectionId connection_of(const EventLine& line, const Frame& frame) {
    return line.is_for_adapter() ? kAdapterConnection
                                 : conversation_.id_of(name_of_connection(line, frame));
  }

  const Script& script_;
  Scope scope_;
  Conversation conversation_;
  std::vector<Expectation>* group_ = nullptr;  // of the `any` block being read
  std::string_view file_;
  std::size_t line_;
};

}  // namespace

Playback play(const Script& script, Stage& stage, const PlayOptions& options) {
  return Player(script, stage, options).play();
}

std::optional<Defect> judge_script(const Script& script, const Limits& timers,
                                   const PlayOnce& play_once) {
  Limits patient_timers = timers;
  for (auto& [name, amount] : patient_timers.edit_entries())
    amount = amount.integer() * kPatientTimerFactor;
  std::optional<Defect> warning;
  bool joined_is_whole = false;
  for (const Delivery delivery : script.deliveries) {
    if (delivery == Delivery::joined && joined_is_whole) continue;
    Playback playback = play_once(overlaid(script.limits, timers), delivery);
    std::optional<Defect>& defect = playback.defect;
    joined_is_whole |= delivery == Delivery::whole && !defect && !playback.had_sends_to_join;
    // On a busy machine a short timer can run out before Wireproof has done its part.
    if (defect && defect->outcome != Outcome::crash && !timers.entries().empty()) {
      defect = play_once(overlaid(script.limits, patient_timers), delivery).defect;
    }
    if (!defect) continue;
    if (delivery != Delivery::whole) defect->delivery = name_of(delivery);
    if (!script.limits.entries().empty()) defect->input = "limits " + to_json(script.limits);
    if (defect->outcome != Outcome::warn) return defect;
    if (!warning) warning = std::move(defect);
  }
  return warning;
}

std::optional<Defect> judge_script_in_memory(const Script& script, const EndpointFactory& make) {
  return judge_script(script, script.timers, [&](const Limits& limits, Delivery delivery) {
    MemoryStage stage(*script.role, limits, make);
    return play(script, stage, {.delivery = delivery});
  });
}

}  // namespace wireproof
