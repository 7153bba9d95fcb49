#include "audit/groups.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace isostep::cli {
namespace {

using Counts = std::map<std::pair<std::string, std::string>, std::uint64_t>;

struct Tally {
    std::uint64_t count = 0;
    std::set<std::string> worlds;
    Counts labels;
    Counts builds;
};

void count(const std::vector<Label>& labels, Counts& counts) {
    std::set<std::pair<std::string, std::string>> distinct;
    for (const Label& label : labels) {
        if (!label.value.empty() && distinct.emplace(label.name, label.value).second) {
            ++counts[{label.name, label.value}];
        }
    }
}

std::vector<Share> shares_of(const Counts& counts) {
    std::vector<Share> shares;
    for (const auto& [label, times] : counts) {
        shares.push_back({label.first, label.second, times});
    }
    std::ranges::sort(shares, [](const Share& a, const Share& b) {
        return std::tie(a.name, b.count, a.value) < std::tie(b.name, a.count, b.value);
    });
    return shares;
}

}  // namespace

std::vector<Group> group(const std::vector<DesyncReport>& reports) {
    std::map<Cause, Tally> tallies;
    for (const DesyncReport& report : reports) {
        if (report.open) {
            continue;
        }
        Tally& tally = tallies[report.diagnosis.cause];
        const Build& build = report.client_build;
        ++tally.count;
        tally.worlds.insert(report.world_id);
        count(report.labels, tally.labels);
        count({{"release", build.release},
               {"compiler", build.compiler},
               {"system", build.system},
               {"cpu", build.cpu},
               {"simd", build.simd}},
              tally.builds);
    }
    std::vector<Group> groups;
    groups.reserve(tallies.size());
    for (const auto& [cause, tally] : tallies) {
        groups.push_back({cause, tally.count, tally.worlds.size(), shares_of(tally.labels),
                          shares_of(tally.builds)});
    }
    std::ranges::sort(groups, [](const Group& a, const Group& b) {
        return std::tie(b.count, a.cause) < std::tie(a.count, b.cause);
    });
    return groups;
}

}  // namespace isostep::cli
