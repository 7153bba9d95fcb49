#include "queries/ray_cast.hpp"

#include <tuple>

#include "collision/proxies.hpp"

namespace isostep {
namespace {

/// A part of the ray, in fractions of it. It is empty if `from` is above `to`.
struct Stretch {
    double from = 0;
    double to = 1;
};

/// A box within another never gives an earlier `from`, rounding included, so pruning by it is
/// exact.
Stretch stretch_within(const WorldBox& box, const Ray& ray) {
    Stretch stretch;
    const auto clip = [&](double origin, double step, double lower, double upper) {
        if (step != 0) {
            const double at_lower = (lower - origin) / step;
            const double at_upper = (upper - origin) / step;
            stretch = {max(stretch.from, min(at_lower, at_upper)),
                       min(stretch.to, max(at_lower, at_upper))};
        } else if (origin < lower || origin > upper) {
            stretch.to = -1;
        }
    };
    clip(ray.origin.x, ray.translation.x, box.lower.x, box.upper.x);
    clip(ray.origin.y, ray.translation.y, box.lower.y, box.upper.y);
    clip(ray.origin.z, ray.translation.z, box.lower.z, box.upper.z);
    return stretch;
}

struct Candidate {
    double fraction;
    Hit hit;

    [[nodiscard]] auto rank() const { return std::tuple(fraction, hit.body_id, hit.shape); }
};

/// Casts only the stretch near the shape, so that a long ray is as exact as a short one. That is
/// the tight box's, which unlike the proxy's is the same for equal shapes in one place.
std::optional<Candidate> cast_at(const State& state, const Proxy& proxy, const Ray& ray,
                                 std::uint64_t mask) {
    const Shape& shape = state.shapes[proxy.shape];
    const Body& body = state.bodies[proxy.body];
    const WorldBox tight = tight_box(state, body, shape);
    // Pruning needs it to be within the proxy's, as it is unless the state is damaged.
    const Stretch stretch =
        stretch_within({max(tight.lower, proxy.box.lower), min(tight.upper, proxy.box.upper)}, ray);
    if ((shape.filter.category & mask) == 0 || is_surface(shape) || shape.sensor ||
        stretch.from > stretch.to) {
        return std::nullopt;
    }
    const Position step = widened(ray.translation);
    const Vec3 start = narrowed((ray.origin - body.position) + step * stretch.from);
    const Vec3 way = narrowed(step * (stretch.to - stretch.from));
    const Transform frame = Transform{{}, body.rotation} * frame_of(shape);
    const auto surface =
        cast_ray(state.convex_of(shape), to_child(frame, start), unrotate(frame.rotation, way));
    if (!surface) {
        return std::nullopt;
    }
    const double fraction = stretch.from + (stretch.to - stretch.from) * surface->fraction;
    return Candidate{fraction,
                     {shape.body_id, shape.source, shape.child, 0, static_cast<float>(fraction), 0,
                      ray.origin + step * fraction, rotate(frame.rotation, surface->normal)}};
}

}  // namespace

std::optional<Hit> first_hit(const State& state, const Ray& ray, std::uint64_t mask) {
    std::optional<Candidate> best;
    const auto enters = [&](const Aabb& box) {
        const Stretch stretch = stretch_within(widened(box), ray);
        return stretch.from <= stretch.to && (!best || stretch.from <= best->fraction);
    };
    const auto visit = [&](Slot proxy) {
        const std::optional<Candidate> candidate = cast_at(state, state.proxies[proxy], ray, mask);
        if (candidate && (!best || candidate->rank() < best->rank())) {
            best = candidate;
        }
    };
    state.resting_tree.traverse(enters, visit);
    state.awake_tree.traverse(enters, visit);
    return best ? std::optional(best->hit) : std::nullopt;
}

}  // namespace isostep
