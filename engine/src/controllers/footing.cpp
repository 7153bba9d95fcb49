#include "controllers/footing.hpp"

#include "collision/proxies.hpp"
#include "math/trigonometry.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

/// As a query's shape has.
constexpr double skin_m = 0.001;
constexpr double skin_share_of_inner_radius = 0.05;
/// A step or a slope that is just at its limit must not fail by rounding.
constexpr double step_allowance_m = 0.005;
constexpr double slope_allowance_rad = 0.002;
/// What faces down more than this is a ceiling, and is left to the solver.
constexpr double min_wall_normal_y = -0.99;
/// Two walls make a corner, and a third sweep shows whether the way is then clear.
constexpr int max_slides = 3;

SinCos steepest(const CharacterController& controller) {
    return sin_cos_of_turns((controller.max_slope + slope_allowance_rad) / (2 * pi));
}

queries::Part part_of(const State& state, const Body& body, const Shape& shape) {
    const Pose pose = pose_of(pose_of(body), shape);
    const Convex convex = state.convex_of(shape);
    return {convex, pose.position, normalized(widened(pose.rotation)),
            min(skin_m * state.metre(), skin_share_of_inner_radius * inner_radius_of(convex))};
}

queries::Part foot_of(queries::Part part) {
    const Vec3d axis = rotate(part.rotation, Vec3d{0, 1, 0});
    if (part.convex.kind == ShapeKind::capsule && abs(axis.y) > 0.9) {
        part.position -= axis * (core_half_length(part.convex) * (axis.y > 0 ? 1.0 : -1.0));
        part.convex = {ShapeKind::sphere, part.convex.radius};
    }
    return part;
}

WorldBox grown(const WorldBox& box, const Vec3d& by) { return {box.lower - by, box.upper + by}; }

/// Of two steep faces that hold the foot between them, the normal of their crease.
std::optional<Vec3d> normal_of_crease(const Vec3d& a, const Vec3d& b) {
    // Up, seen in the plane of the two normals, is p a + q b.
    const double cosine = dot(a, b);
    const double p = a.y - cosine * b.y;
    const double q = b.y - cosine * a.y;
    if (p <= 1e-3 || q <= 1e-3) {
        return std::nullopt;
    }
    return normalized(a * p + b * q);
}

}  // namespace

Footing::Footing(Simulation& simulation, Slot body, Slot shape,
                 const CharacterController& controller, double reach)
    : state_(simulation.state),
      metre_(state_.metre()),
      step_height_(given_or(state_, controller.step_height, 0.3) + step_allowance_m * metre_),
      min_normal_y_(steepest(controller).cos),
      max_gradient_(steepest(controller).sin / min_normal_y_),
      whole_(part_of(state_, state_.bodies[body], state_.shapes[shape])),
      foot_(foot_of(whole_)),
      radius_(inner_radius_of(whole_.convex)),
      surroundings_(simulation, shape,
                    grown(tight_box(state_, state_.bodies[body], state_.shapes[shape]),
                          {reach + radius_, 2 * step_height_ + reach * (1 + max_gradient_),
                           reach + radius_})) {}

double Footing::rise_on(const CastTouch& ground, const Vec3d& move) const {
    return is_walkable(ground.normal) ? -dot(level_part(move), ground.normal) / ground.normal.y : 0;
}

std::span<const CastTouch> Footing::drop_foot(const Vec3d& offset, double depth) const {
    queries::Part foot = foot_;
    foot.position += offset;
    return surroundings_.sweep(foot, {0, -depth, 0}, touch_distance_m * metre_);
}

std::optional<CastTouch> Footing::floor_under(const Position& point, double depth) const {
    const std::optional<CastTouch> floor = surroundings_.cast_ray(point, {0, -depth, 0});
    return floor && is_walkable(floor->normal) ? floor : std::nullopt;
}

std::array<double, 3> Footing::offsets() const {
    return {min(touch_distance_m * metre_, radius_ / 4), radius_ / 2, radius_};
}

std::optional<CastTouch> Footing::floor_beside(const CastTouch& touch) const {
    const Vec3d level = level_part(touch.normal);
    if (length_squared(level) == 0) {
        return touch;
    }
    const Position start = touch.point + Vec3d{0, whole_.skin, 0};
    for (const double offset : offsets()) {
        if (auto floor = floor_under(start + normalized(level) * offset, step_height_)) {
            return floor;
        }
    }
    return std::nullopt;
}

// A steep touch is on a step if there is a floor on this side of it, and one on its far side that
// is at most a step higher.
bool Footing::is_step(const CastTouch& touch) const {
    const std::optional<CastTouch> floor =
        touch.normal.y > -0.1 ? floor_beside(touch) : std::nullopt;
    if (!floor) {
        return false;
    }
    const Vec3d out = normalized(level_part(touch.normal));
    const double highest = floor->point.y + step_height_;
    // The top may fall away behind its edge, as a ramp's does.
    const double lowest = touch.point.y - step_allowance_m * metre_ - offsets()[0] * max_gradient_;
    for (const double offset : offsets()) {
        const Position behind = touch.point - out * offset;
        if (floor_under({behind.x, highest, behind.z}, highest - lowest)) {
            return true;
        }
    }
    return false;
}

std::optional<CastTouch> Footing::ground_among(std::span<const CastTouch> touches) const {
    for (const CastTouch& touch : touches) {
        if (is_walkable(touch.normal) || is_step(touch)) {
            return touch;
        }
    }
    for (const CastTouch& other : touches) {
        const std::optional<Vec3d> normal = normal_of_crease(touches[0].normal, other.normal);
        if (normal && is_walkable(*normal)) {
            CastTouch ground = touches[0];
            ground.normal = *normal;
            return ground;
        }
    }
    return std::nullopt;
}

Footing::Below Footing::below(double depth) const {
    const std::span<const CastTouch> touches = drop_foot({}, depth);
    return {ground_among(touches), touches.empty() ? Vec3d{} : touches[0].normal};
}

bool Footing::is_on_face(const CastTouch& touch) const {
    const double near = touch_distance_m * metre_;
    const std::optional<CastTouch> face = floor_under(touch.point + Vec3d{0, near, 0}, 2 * near);
    return face && dot(face->normal, touch.normal) > 0.99;
}

const CastTouch* Footing::first_wall(const Vec3d& move, const Vec3d& path) const {
    const double size = length(path);
    for (const CastTouch& touch : surroundings_.sweep(whole_, path, size)) {
        const double depth = -dot(move, touch.normal) * (1 - touch.distance / size);
        if (depth > whole_.skin / 100 && touch.normal.y > min_wall_normal_y &&
            !is_walkable(touch.normal) && !is_dynamic(state_.bodies[touch.body]) &&
            !is_step(touch)) {
            return &touch;
        }
    }
    return nullptr;
}

Vec3d Footing::slide(Vec3d move, FunctionRef<double(const Vec3d&)> rise_of) const {
    for (int slides = 1; length_squared(move) > 0; ++slides) {
        const Vec3d path = move + Vec3d{0, rise_of(move), 0};
        const CastTouch* wall = first_wall(move, path);
        if (wall == nullptr) {
            break;
        }
        const double fraction = wall->distance / length(path);
        if (slides == max_slides) {
            return move * fraction;
        }
        // Along the level normal, so that a steep slope does not lift it.
        const Vec3d out = normalized(level_part(wall->normal));
        move -= out * (dot(move, out) * (1 - fraction));
    }
    return move;
}

Footing::Ahead Footing::ahead(const CastTouch& ground, const Vec3d& move) const {
    const double slope = length(move) * max_gradient_ + whole_.skin;
    const double lift = step_height_ + slope;
    const std::span<const CastTouch> touches =
        drop_foot(move + Vec3d{0, lift, 0}, 2 * lift + ground.distance);
    const std::optional<CastTouch> next = ground_among(touches);
    const double planned = rise_on(ground, move) - ground.distance;
    if (!next) {
        return {.brink = touches.empty() || lift - touches[0].distance < planned};
    }
    const double rise = lift - next->distance;
    // A round foot meets a high edge at a gentle angle, once it is far enough over it.
    if (rise > slope && next->point.y - ground.point.y > step_height_ + max(planned, 0.0)) {
        return {};
    }
    return {rise, rise < planned - whole_.skin && !floor_beside(*next)};
}

}  // namespace isostep
