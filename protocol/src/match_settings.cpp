#include "isostep/match_settings.hpp"

namespace isostep {

Status check(const MatchSettings& settings) {
    Status status;
    for_each_field<MatchSettings>([&](const auto& each) {
        if (status.ok() && static_cast<double>(settings.*each.member) > each.allowed.max) {
            status = {
                Code::invalid_argument, each.name,
                "must be at most " + std::to_string(static_cast<std::uint64_t>(each.allowed.max))};
        }
    });
    return status;
}

}  // namespace isostep
