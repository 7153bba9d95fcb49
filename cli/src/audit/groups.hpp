// Desyncs by cause, and within a cause by what their clients have in common.
#pragma once

#include <string>
#include <vector>

#include "isostep/desync_report.hpp"

namespace isostep::cli {

/// The desyncs of one cause whose clients have one value of a label, or of a part of their build.
struct Share {
    std::string name{};
    std::string value{};
    std::uint64_t count = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "name", &Share::name), field(2, "value", &Share::value),
                         field(3, "count", &Share::count)};
    }
};

struct Group {
    Cause cause = Cause::undecided;
    std::uint64_t count = 0;
    std::uint64_t world_count = 0;
    /// By name, and then the largest first.
    std::vector<Share> labels{};
    std::vector<Share> builds{};

    static constexpr auto fields() {
        return FieldList{field(1, "cause", &Group::cause), field(2, "count", &Group::count),
                         field(3, "world_count", &Group::world_count),
                         field(4, "labels", &Group::labels), field(5, "builds", &Group::builds)};
    }
};

/// The largest first. Those that are open are in none.
std::vector<Group> group(const std::vector<DesyncReport>& reports);

}  // namespace isostep::cli
