// What holds for a whole world.
#pragma once

#include <optional>

#include "isostep/allowed.hpp"
#include "isostep/vectors.hpp"

namespace isostep {

enum class BoundsAction : std::uint8_t { disable = 1, destroy = 2 };

/// m. There is no bound on an axis that is absent.
struct BoundsCorner {
    std::optional<double> x{};
    std::optional<double> y{};
    std::optional<double> z{};

    static constexpr auto fields() {
        return FieldList{field(1, "x", &BoundsCorner::x), field(2, "y", &BoundsCorner::y),
                         field(3, "z", &BoundsCorner::z)};
    }
};

/// A moving body whose origin ends a tick outside this box leaves the world, with an event.
struct Bounds {
    BoundsCorner lower{};
    BoundsCorner upper{};
    BoundsAction action = BoundsAction::disable;

    static constexpr auto fields() {
        return FieldList{field(1, "lower", &Bounds::lower, allowed::position),
                         field(2, "upper", &Bounds::upper, allowed::position),
                         field(3, "action", &Bounds::action, between(1, 2))};
    }
};

struct Settings {
    Vec3 gravity{0, -9.81F, 0};    ///< m/s^2
    std::uint32_t tick_rate = 60;  ///< Ticks a second.
    std::uint32_t substeps = 4;    ///< Solver steps in each tick.
    bool can_sleep = true;
    /// How many of the world's units of length make a metre: 100 for centimetres. Wherever these
    /// headers say m, they then mean that unit, for `gravity` too. The step's tolerances follow it,
    /// and so does what an absent density, sleep speed or hit speed stands for.
    float length_scale = 1;
    Bounds bounds{};
    /// Whether every shape's contacts and hits are reported, or only those of shapes that ask.
    bool contact_events = true;
    /// Shapes that meet faster than this report a hit. Absent, it is 1 m/s.
    std::optional<float> hit_speed{};
    /// Of the random numbers that a game's rules draw.
    std::uint64_t seed = 0;

    static constexpr auto fields() {
        return FieldList{
            field(1, "gravity", &Settings::gravity, allowed::gravity),
            field(2, "tick_rate", &Settings::tick_rate, between(1, limits::max_tick_rate_hz)),
            field(3, "substeps", &Settings::substeps, between(1, limits::max_substeps)),
            field(4, "can_sleep", &Settings::can_sleep),
            field(5, "length_scale", &Settings::length_scale,
                  between(limits::min_length_scale, limits::max_length_scale)),
            field(6, "bounds", &Settings::bounds),
            field(7, "contact_events", &Settings::contact_events),
            field(8, "hit_speed", &Settings::hit_speed, allowed::speed),
            field(9, "seed", &Settings::seed)};
    }
};

}  // namespace isostep
