// Where the time of many ticks went, and the counters of the last, as `run` and `bench` show them.
#pragma once

#include <string>

#include "isostep/profile.hpp"

namespace isostep::cli {

/// The members `phases_ms` and `counters`, for an object that has more.
std::string profile_json_members(const Profile& profile);

/// Indented lines.
void print_profile(const Profile& profile);

}  // namespace isostep::cli
