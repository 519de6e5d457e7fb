#include "reports/junit.h"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "harness/core/text.h"
#include "reports/details.h"

namespace wireproof {
namespace {

void set_attribute(pugi::xml_node node, const char* name, std::string_view text) {
  node.append_attribute(name) = printable(text).c_str();
}

pugi::xml_node add_testcase(pugi::xml_node suite, const std::string& id, double seconds) {
  std::string group = id.substr(0, id.rfind('/'));
  std::ranges::replace(group, '/', '.');
  pugi::xml_node testcase = suite.append_child("testcase");
  set_attribute(testcase, "classname", group);
  set_attribute(testcase, "name", id);
  set_attribute(testcase, "time", fmt::format("{:.3f}", seconds));
  return testcase;
}

void add_result(pugi::xml_node suite, const CaseResult& result, const Report& report) {
  pugi::xml_node testcase = add_testcase(suite, result.id, result.seconds);
  if (result.outcome == Outcome::pass) return;
  if (result.outcome == Outcome::skip || result.outcome == Outcome::known_failure) {
    set_attribute(testcase.append_child("skipped"), "message",
                  result.outcome == Outcome::skip ? result.note : "known failure: " + result.note);
    return;
  }
  const bool is_error = result.outcome == Outcome::crash || result.outcome == Outcome::timeout;
  const bool is_warning = result.outcome == Outcome::warn;
  pugi::xml_node evidence = testcase.append_child(is_warning ? "system-out"
                                                  : is_error ? "error"
                                                             : "failure");
  if (!is_warning) {
    set_attribute(evidence, "type", name_of(result.outcome));
    set_attribute(evidence, "message", headline_of(result));
  }
  evidence.text() = format_details(details_of(result, report)).c_str();
}

}  // namespace

std::string junit_report(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  const auto set_count = [&](const char* name, std::size_t count) {
    set_attribute(suite, name, std::to_string(count));
  };
  set_attribute(suite, "name", "wireproof: " + report.candidate);
  set_count("tests", report.cases.size() + report.problems.size());
  set_count("failures", report.count(Outcome::fail) + report.count(Outcome::unexpected_pass) +
                            report.problems.size());
  set_count("errors", report.count(Outcome::crash) + report.count(Outcome::timeout));
  set_count("skipped", report.count(Outcome::skip) + report.count(Outcome::known_failure));
  set_attribute(suite, "time", fmt::format("{:.3f}", report.seconds));
  for (const CaseResult& result : report.cases) add_result(suite, result, report);
  // CI systems that read only this file must see that the run failed.
  for (std::size_t i = 0; i < report.problems.size(); ++i) {
    pugi::xml_node testcase = add_testcase(suite, fmt::format("wireproof/problem-{}", i + 1), 0);
    set_attribute(testcase.append_child("failure"), "message", report.problems[i]);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace wireproof
