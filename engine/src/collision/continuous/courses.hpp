// What each awake body does in a tick, and when two shapes meet on their way.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "collision/continuous/impact.hpp"
#include "state/state.hpp"

namespace isostep::continuous {

/// A body follows the solver's path until `stop`. For the rest of the tick it moves by `carry`.
struct Course {
    // At the start.
    Position position{};
    Quat rotation{};
    Vec3 velocity{};
    /// What gravity and the applied force add to the velocity in the tick.
    Vec3 kick{};

    // These eight floats are stored four at a time.
    /// Of the centre of mass, along the whole path.
    Vec3 step{};
    /// Nearly the rotation vector, and at least its angle.
    Vec3 turn{};
    float angle = 0;
    /// The most that the turn advances the surface.
    float bulge = 0;

    double stop = 1;
    Vec3 carry{};
    /// In a body that does not yield, as `Stop::jammed`.
    bool jammed = false;
    /// It is in the list of fast bodies.
    bool listed = false;

    [[nodiscard]] bool is_carried() const { return length_squared(carry) > 0; }
};

Course course_from(const Body& body, const State& state);
/// Once the solver has moved the bodies, one for each course.
void measure(std::span<Course> courses, std::span<const Body> bodies, float tick_s);
/// Whether something of this inner radius could skip past an obstacle, or sink too far into one.
bool is_fast(const Course& course, float inner_radius, float metre);
/// Moves the body from the end of the solver's path to the end of its course.
void follow(const Course& course, Body& body, float tick_s);

/// The courses of the awake bodies, while those are still where the solver left them. A resting
/// body stays where it is. Slots are of proxies, unless their names say otherwise.
class Courses {
public:
    Courses(const State& state, const std::vector<Course>& courses)
        : state_(state), courses_(courses) {}

    [[nodiscard]] const Course& of_body(Slot body) const;
    [[nodiscard]] bool is_fast(Slot proxy) const;
    /// Whether one moves far, as the other sees it.
    [[nodiscard]] bool pass_fast(Slot first, Slot second) const;

    /// Holds the shape, wherever its body may stop and however it is carried.
    [[nodiscard]] SweptBox swept_box(Slot proxy) const;

    /// The same, of a shape that is fast.
    [[nodiscard]] std::optional<SweptBox> swept_box_if_fast(Slot proxy) const;

    /// When `mover` must stop for `obstacle`, from the time `from` on.
    [[nodiscard]] std::optional<Stop> impact(Slot obstacle, Slot mover, double from = 0) const;
    [[nodiscard]] bool touch(Slot first, Slot second) const;

    /// How far a body would be moved by keeping its place beside `carrier` from `time` on.
    [[nodiscard]] Vec3 carry_of(Slot body, Slot carrier, double time) const;

private:
    /// A shape moves by `step`. No point of it strays from that by more than `swing`, and its
    /// surface advances by at most `bulge` more.
    struct Travel {
        Vec3 step;
        float swing;
        float bulge;
    };

    /// A part of a long body may move far less than its ends do.
    [[nodiscard]] Travel travel_of(const Proxy& proxy) const;
    [[nodiscard]] bool is_fast(const Proxy& proxy, const Travel& travel) const;
    [[nodiscard]] SweptBox swept_box(const Proxy& proxy, const Travel& travel) const;
    [[nodiscard]] Path path_of(Slot body, double from, double to) const;
    template <class Test>
    std::optional<Stop> first_time(Slot a, Slot b, double from, const Test& test) const;

    const State& state_;
    const std::vector<Course>& courses_;
};

}  // namespace isostep::continuous
