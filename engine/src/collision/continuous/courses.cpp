#include "collision/continuous/courses.hpp"

#include "collision/approach.hpp"
#include "collision/poses.hpp"
#include "dynamics/loads.hpp"
#include "math/lanes/four.hpp"
#include "state/body_lanes.hpp"
#include "tuning.hpp"

namespace isostep::continuous {
namespace {

static_assert(offsetof(Course, bulge) == offsetof(Course, step) + 7 * sizeof(float));

constexpr Course at_rest;

/// All of the solver's path.
Path whole_path(const Course& course, const Body& body, float tick_s) {
    const Vec3d pivot = widened(body.center_of_mass);
    const Rotation first = normalized(widened(course.rotation));
    const Rotation last = normalized(widened(body.rotation));
    const Vec3d arm = rotate(first, pivot);
    Path path{.center = course.position + arm,
              .step = (body.position - course.position) + (rotate(last, pivot) - arm),
              .rotation = first,
              .pivot = pivot};
    path.turn_to(last, widened(body.angular_velocity * tick_s));
    return path;
}

/// The part of the change of velocity that the kick explains. It is all of it in free flight, and
/// none on a level floor.
Vec3 gained_from_kick(const Course& course, const Body& body) {
    const Vec3 change = body.linear_velocity - course.velocity;
    const float square = length_squared(change);
    return change * (square > 1e-30F ? clamp(dot(course.kick, change), 0.0F, square) / square : 0);
}

bool is_far(float travel, float inner_radius, float metre) {
    return travel > (inner_radius > 0 ? tuning::fast_share * inner_radius
                                      : tuning::speculative_distance_m / 2 * metre);
}

MovingShape moving_shape(const State& state, const Shape& shape, const Path& body_path) {
    const Path path = body_path.of_child(frame_of(shape));
    if (is_surface(shape)) {
        return {{.kind = ShapeKind::surface}, state.surface_of(shape), path};
    }
    return {state.convex_of(shape), {}, path};
}

}  // namespace

Course course_from(const Body& body, const State& state) {
    const Vec3 pull =
        state.header.settings.gravity * body.gravity_scale + body.force * body.inverse_mass;
    return {body.position, body.rotation, body.linear_velocity, pull * state.tick_seconds()};
}

[[gnu::flatten]] void measure(std::span<Course> courses, std::span<const Body> bodies,
                              float tick_s) {
    using F = four::Lanes;
    four::for_each_block(0, count_of(courses), [&](const auto& index_of) {
        const auto body = [&](unsigned l) { return &bodies[index_of(l)]; };
        const auto course = [&](unsigned l) { return &courses[index_of(l)]; };
        const auto moved = [&](unsigned l) {
            return quad(narrowed(body(l)->position - course(l)->position), 0.0F);
        };

        const std::array moves{moved(0), moved(1), moved(2), moved(3)};
        const Quaternion<F> first =
            as_rotation(F::gather([&](unsigned l) { return &course(l)->rotation; }));
        const Quaternion<F> last =
            as_rotation(F::gather([&](unsigned l) { return &body(l)->rotation; }));
        const Vector3<F> center =
            xyz(F::gather([&](unsigned l) { return &body(l)->center_of_mass; }));
        const Vector3<F> spin =
            xyz(F::gather([&](unsigned l) { return &body(l)->angular_velocity; }));
        const BodySizes<F> sizes = gather_sizes<F>(body);

        const Vector3<F> step = xyz(F::gather([&](unsigned l) { return &moves[l]; })) +
                                (rotate(last, center) - rotate(first, center));
        // With s the sine of half the angle, 2 s (1 + 0.6 s^2) is never less than the angle. The
        // long way round is more than half a turn, and that reaches everywhere.
        const Quaternion<F> change = last * conjugate(first);
        const F square = length_squared(vector_part(change));
        const four::Mask wild = length_squared(spin) * F(tick_s) * F(tick_s) > F(pi * pi);
        const F angle = select(wild, F(pi), F(2.0F) * sqrt(square) * (F(1.0F) + F(0.6F) * square));
        const Vector3<F> turn = vector_part(change) * select(change.w < F(0.0F), F(-2.0F), F(2.0F));
        const F bulge = angle * sqrt(max(sizes.lever_squared(), F(0.0F)));
        F::scatter([&](unsigned l) { return &course(l)->step; }, quad(step, turn.x));
        F::scatter([&](unsigned l) { return &course(l)->turn.y; }, {turn.y, turn.z, angle, bulge});
    });
}

bool is_fast(const Course& course, float inner_radius, float metre) {
    return is_far(length(course.step) + course.bulge, inner_radius, metre);
}

void follow(const Course& course, Body& body, float tick_s) {
    const Path path = whole_path(course, body, tick_s);
    const Rotation end = normalized(widened(body.rotation));
    const Rotation rotation = path.rotation_at(course.stop);
    const Vec3d swing = rotate(path.rotation, path.pivot) - rotate(rotation, path.pivot);
    body.position = course.position + (path.step * course.stop + swing + widened(course.carry));
    if (path.angle != 0) {
        const Vec3 axis = narrowed(vector_part(rotation));
        body.rotation = {axis.x, axis.y, axis.z, static_cast<float>(rotation.w)};
        // The spin goes back with the body, or its energy would change.
        const Vec3d spin = rotate(rotation * conjugate(end), widened(body.angular_velocity));
        body.angular_velocity = scaled(narrowed(spin), freedom_of(body.locks >> 3U));
    }
    body.linear_velocity -= gained_from_kick(course, body) * static_cast<float>(1 - course.stop);
    if (course.jammed) {
        // Or it would hang there for ever, at full speed.
        body.linear_velocity =
            body.linear_velocity * static_cast<float>(course.stop) + course.carry * (1 / tick_s);
        body.angular_velocity = body.angular_velocity * static_cast<float>(course.stop);
    }
    // A carrier's far end may move faster than any body is allowed to.
    body.linear_velocity = bounded(widened(body.linear_velocity), limits::max_velocity);
    body.angular_velocity = bounded(widened(body.angular_velocity), limits::max_velocity);
    body.sleep_time = 0;
}

const Course& Courses::of_body(Slot body) const {
    const std::uint32_t index = state_.bodies.awake_index(body);
    return index == none ? at_rest : courses_[index];
}

Courses::Travel Courses::travel_of(const Proxy& proxy) const {
    const Course& course = of_body(proxy.body);
    const Body& body = state_.bodies[proxy.body];
    const Travel whole{course.step, course.angle * body.reach, course.bulge};
    if (body.shape_count == 1 || course.angle == 0) {
        return whole;
    }
    const Vec3 half = narrowed(proxy.box.upper - proxy.box.lower) * 0.5F;
    const Vec3 arm = narrowed(proxy.box.lower - course.position) + half -
                     rotate(course.rotation, body.center_of_mass);
    // The second term covers how far the box's middle strays from the tangent of its arc.
    const float swing = course.angle * (length(half) + course.angle * length(arm));
    return swing < whole.bulge ? Travel{course.step + cross(course.turn, arm), swing, swing}
                               : whole;
}

bool Courses::is_fast(const Proxy& proxy, const Travel& travel) const {
    return of_body(proxy.body).is_carried() ||
           is_far(length(travel.step) + travel.bulge,
                  inner_radius_of(state_, state_.shapes[proxy.shape]), state_.metre());
}

bool Courses::is_fast(Slot proxy) const {
    return is_fast(state_.proxies[proxy], travel_of(state_.proxies[proxy]));
}

bool Courses::pass_fast(Slot first, Slot second) const {
    const Course& a = of_body(state_.proxies[first].body);
    const Course& b = of_body(state_.proxies[second].body);
    // Bodies that keep pace do so only until one stops.
    const float steps =
        a.stop == b.stop ? length(b.step - a.step) : length(a.step) + length(b.step);
    const float inner_a = inner_radius_of(state_, state_.shape_of(first));
    const float inner_b = inner_radius_of(state_, state_.shape_of(second));
    const float thinner = min(inner_a, inner_b);
    return is_far(steps + a.bulge + b.bulge, thinner > 0 ? thinner : max(inner_a, inner_b),
                  state_.metre());
}

SweptBox Courses::swept_box(const Proxy& proxy, const Travel& travel) const {
    return {grown(proxy.box, travel.swing + length(of_body(proxy.body).carry)),
            widened(travel.step)};
}

SweptBox Courses::swept_box(Slot proxy) const {
    return swept_box(state_.proxies[proxy], travel_of(state_.proxies[proxy]));
}

[[gnu::flatten]] std::optional<SweptBox> Courses::swept_box_if_fast(Slot proxy) const {
    const Proxy& held = state_.proxies[proxy];
    const Travel travel = travel_of(held);
    return is_fast(held, travel) ? std::optional(swept_box(held, travel)) : std::nullopt;
}

Path Courses::path_of(Slot body, double from, double to) const {
    const Body& held = state_.bodies[body];
    if (!state_.bodies.is_awake(body)) {
        return {.center = held.position, .rotation = normalized(widened(held.rotation))};
    }
    const Course& course = of_body(body);
    Path path = whole_path(course, held, state_.tick_seconds())
                    .part(min(from, course.stop), min(to, course.stop));
    if (to > course.stop) {
        const Vec3d rate = widened(course.carry) * (1 / (1 - course.stop));
        path.center += rate * (from - course.stop);
        path.step = rate * (to - from);
    }
    return path;
}

/// Cuts the tick where either body stops, so that both move steadily in each part.
template <class Test>
std::optional<Stop> Courses::first_time(Slot a, Slot b, double from, const Test& test) const {
    const Slot body_a = state_.proxies[a].body;
    const Slot body_b = state_.proxies[b].body;
    const Course& course_a = of_body(body_a);
    const Course& course_b = of_body(body_b);
    const double last_stop = max(course_a.stop, course_b.stop);
    const double end = course_a.is_carried() || course_b.is_carried() ? 1 : last_stop;
    for (const double to : {min(course_a.stop, course_b.stop), last_stop, end}) {
        if (to <= from) {
            continue;
        }
        if (const auto stop =
                test(moving_shape(state_, state_.shape_of(a), path_of(body_a, from, to)),
                     moving_shape(state_, state_.shape_of(b), path_of(body_b, from, to)))) {
            return Stop{from + stop->time * (to - from), stop->jammed};
        }
        from = to;
    }
    return std::nullopt;
}

std::optional<Stop> Courses::impact(Slot obstacle, Slot mover, double from) const {
    const bool rides = state_.bodies[state_.proxies[mover].body].colors != 0;
    const bool swapped = is_surface(state_.shape_of(mover));
    return first_time(swapped ? mover : obstacle, swapped ? obstacle : mover, from,
                      [&](const MovingShape& a, const MovingShape& b) {
                          return first_impact(a, b, rides, state_.metre());
                      });
}

bool Courses::touch(Slot first, Slot second) const {
    const bool swapped = is_surface(state_.shape_of(second));
    return first_time(swapped ? second : first, swapped ? first : second, 0,
                      [&](const MovingShape& a, const MovingShape& b) {
                          return first_touch(a, b, state_.metre());
                      })
        .has_value();
}

Vec3 Courses::carry_of(Slot body, Slot carrier, double time) const {
    const double end = of_body(carrier).stop;
    if (time >= end) {
        return {};
    }
    const Path carrying = path_of(carrier, time, end);
    const Vec3d arm = path_of(body, 0, of_body(body).stop).center_at(1) - carrying.center;
    const Vec3d swing = rotate(carrying.rotation_at(1) * conjugate(carrying.rotation), arm) - arm;
    return scaled(narrowed(carrying.step + swing), freedom_of(state_.bodies[body].locks));
}

}  // namespace isostep::continuous
