#pragma once

#include <random>

#include "isostep/commands.hpp"

namespace isostep::test {

/// Draws commands of every kind for the playground. They use a few ids, so that many refer to
/// something that is gone or of the wrong type.
class RandomCommands {
public:
    explicit RandomCommands(std::uint32_t seed) : generator_(seed) {}

    std::uint32_t below(std::uint32_t count) { return generator_() % count; }
    Command next();

private:
    bool one_in(std::uint32_t count) { return below(count) == 0; }
    /// From -1 to 1.
    float number() { return static_cast<float>(below(2001)) / 1000 - 1; }
    Vec3 vector(float size) { return {size * number(), size * number(), size * number()}; }
    Position place() { return {3.0 * number(), 1.8 + number(), 3.0 * number()}; }
    BodyId body_id();
    BodyType body_type() { return static_cast<BodyType>(one_in(2) ? 3 : 1 + below(3)); }

    Command on_motion();
    Command on_properties();
    Command on_joints();
    Command on_game();
    Command on_world();
    BodyDef body();

    std::mt19937 generator_;
};

}  // namespace isostep::test
