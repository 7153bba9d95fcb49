#pragma once

#include <cstdint>
#include <random>

#include "math/aabb.hpp"

namespace isostep {

/// The same throws with every standard library.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
    float up_to(float limit) { return limit * static_cast<float>(below(4096)) / 4096; }

    Aabb box() {
        const Vec3 lower{up_to(40), up_to(40), up_to(40)};
        return {lower, lower + Vec3{up_to(4), up_to(4), up_to(4)}};
    }

private:
    std::mt19937 engine_;
};

}  // namespace isostep
