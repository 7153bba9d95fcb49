// What the fuzzer feeds: each decoder, and then whatever would use the thing decoded.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/world.hpp"

namespace isostep::fuzz {

struct Target {
    const char* name;
    /// Valid inputs to start from.
    std::vector<std::string> (*seeds)();
    /// Returns whether the bytes were taken. Throws if they break a promise.
    bool (*run)(std::string_view bytes);
};

const std::vector<Target>& targets();

Target asset_target();
Target frame_target();
Target level_target();
Target packet_target();
Target recording_target();
Target scene_target();
Target scene_file_target();
Target snapshot_target();

inline void require(bool holds, const std::string& promise) {
    if (!holds) {
        throw std::logic_error(promise);
    }
}

/// Scenes of a few bodies, which together have every kind of shape, joint and controller.
std::vector<Scene> small_scenes();

/// Steps and queries it. A copy through a snapshot must then load, and go on with the same hash.
void exercise(World& world);

}  // namespace isostep::fuzz
