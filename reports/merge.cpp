#include "reports/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <unordered_set>

#include "harness/core/text.h"

namespace wireproof {
namespace {

void append_unseen(std::vector<std::string>& list, std::vector<std::string> more) {
  const std::set<std::string> seen(list.begin(), list.end());
  std::erase_if(more, [&](const std::string& text) { return seen.contains(text); });
  list.insert(list.end(), more.begin(), more.end());
}

class MergedReport {
 public:
  explicit MergedReport(const ReportFile& first)
      : path_(first.path),
        whole_{.candidate = first.report.candidate, .rerun = first.report.rerun} {}

  const std::string& path() const { return path_; }

  bool has_room_for(const Report& part) const {
    const auto is_taken = [&](const CaseResult& result) { return ids_.contains(result.id); };
    return part.candidate == whole_.candidate && std::ranges::none_of(part.cases, is_taken);
  }

  void add(Report part) {
    ++parts_;
    if (const std::size_t slash = part.shard.find('/'); slash != std::string::npos) {
      shards_[std::strtoull(part.shard.substr(slash + 1).c_str(), nullptr, 10)].insert(
          std::strtoull(part.shard.c_str(), nullptr, 10));
    }
    for (CaseResult& result : part.cases) {
      ids_.insert(result.id);
      whole_.cases.push_back(std::move(result));
    }
    append_unseen(whole_.problems, std::move(part.problems));
    append_unseen(whole_.hints, std::move(part.hints));
    whole_.seconds += part.seconds;
  }

  Report finish() {
    for (const auto& [count, present] : shards_) {
      std::size_t absent = 1;
      while (present.contains(absent)) ++absent;
      if (absent > count) continue;
      whole_.problems.push_back(fmt::format("shard {}/{} is missing: the merge has {} of {}",
                                            absent, count, present.size(),
                                            counted(count, "shard")));
    }
    if (parts_ > 1) std::ranges::sort(whole_.cases, {}, &CaseResult::id);
    return std::move(whole_);
  }

 private:
  std::string path_;
  Report whole_;
  std::size_t parts_ = 0;
  std::unordered_set<std::string> ids_;
  std::map<std::size_t, std::set<std::size_t>> shards_;  // the I of each I/N, by N
};

}  // namespace

std::vector<Report> merge_reports(std::vector<ReportFile> files) {
  std::vector<MergedReport> columns;
  std::map<std::string, std::size_t> columns_by_name;
  for (ReportFile& file : files) {
    auto column = std::ranges::find_if(
        columns, [&](const MergedReport& each) { return each.has_room_for(file.report); });
    if (column == columns.end()) {
      column = columns.emplace(columns.end(), file);
      ++columns_by_name[file.report.candidate];
    }
    column->add(std::move(file.report));
  }
  std::vector<Report> reports;
  for (MergedReport& column : columns) {
    Report& report = reports.emplace_back(column.finish());
    if (columns_by_name[report.candidate] > 1)
      report.candidate += fmt::format(" ({})", printable(column.path()));
  }
  return reports;
}

}  // namespace wireproof
