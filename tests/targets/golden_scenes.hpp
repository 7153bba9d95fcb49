// The scenes whose hashes every target must agree on. They are computed in a file of their own,
// with the contract's flags, so that the runner may be compiled with any.
#pragma once

#include <string>
#include <vector>

#include "isostep/world.hpp"

namespace isostep::test {

struct GoldenScene {
    std::string name;
    Scene scene;
    Tick ticks;
    /// The last seat's player comes and goes, and so spawns.
    bool has_players = false;
};

/// The last has every feature.
std::vector<GoldenScene> golden_scenes();
const Rules& golden_rules();
/// For the tick after the world's.
Frame golden_frame(const GoldenScene& golden, const Script& script, const World& world);

}  // namespace isostep::test
