#include "profile.hpp"

#include <fmt/format.h>

#include <vector>

#include "json.hpp"

namespace isostep::cli {
namespace {

/// Calls `visit(name, ms)` for each phase, and for the total.
template <class Visitor>
void for_each_phase(const PhaseTimes& times, const Visitor& visit) {
    for_each_field<PhaseTimes>([&](const auto& each) {
        const std::string_view name = each.name;
        visit(name.substr(0, name.rfind("_ns")), static_cast<double>(times.*each.member) / 1e6);
    });
}

}  // namespace

std::string profile_json_members(const Profile& profile) {
    std::vector<std::string> phases;
    for_each_phase(profile.times, [&](std::string_view name, double ms) {
        phases.push_back(fmt::format(R"("{}": {:.3f})", name, ms));
    });
    return fmt::format(R"("phases_ms": {{{}}}, "counters": {})", fmt::join(phases, ", "),
                       to_json(profile.counters));
}

void print_profile(const Profile& profile) {
    fmt::print("  phases, ms:");
    for_each_phase(profile.times,
                   [](std::string_view name, double ms) { fmt::print("  {} {:.1f}", name, ms); });
    fmt::print("\n  last tick:");
    for_each_field<Counters>(
        [&](const auto& each) { fmt::print("  {} {}", each.name, profile.counters.*each.member); });
    fmt::print("\n");
}

}  // namespace isostep::cli
