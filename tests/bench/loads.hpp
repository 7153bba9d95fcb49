// Scenes that each keep one part of the step busy, from `lead_in_ticks` for `load_ticks` more.
#pragma once

#include <functional>
#include <ostream>
#include <vector>

#include "isostep/world.hpp"

namespace isostep::test {

inline constexpr Tick lead_in_ticks = 20;
inline constexpr Tick load_ticks = 48;

struct Load {
    const char* name;
    std::function<Scene()> make_scene;
    /// Whether the world's last tick did the work that the load is named for.
    std::function<bool(const World& world)> shows_its_work;
    /// Fills in a frame that has only its tick. May be empty.
    std::function<void(Frame& frame)> act{};
};

inline void PrintTo(const Load& load, std::ostream* out) { *out << load.name; }

std::vector<Load> loads();

}  // namespace isostep::test
