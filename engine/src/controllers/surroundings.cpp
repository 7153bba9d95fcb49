#include "controllers/surroundings.hpp"

#include <algorithm>
#include <tuple>

#include "collision/proxies.hpp"
#include "geometry/surface/nearest_first.hpp"
#include "queries/kinds.hpp"
#include "queries/linear_cast.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

using queries::Impact;
using queries::LinearCast;
using queries::Path;
using queries::Target;

/// A sweep passes what it overlaps at the start, unless it closes at this share of its speed.
constexpr double min_closing = 0.002;

bool comes_first(const CastTouch& a, const CastTouch& b) {
    return std::tie(a.order, a.key, a.triangle) < std::tie(b.order, b.key, b.triangle);
}

CastTouch touch_of(const Proxy& proxy, const queries::Finding& finding, double order) {
    return {.distance = finding.distance,
            .order = order,
            .point = finding.point,
            .normal = finding.normal,
            .key = key_of(proxy),
            .triangle = finding.triangle,
            .material = finding.material,
            .body = proxy.body,
            .shape = proxy.shape};
}

/// Lists one part's impacts. It passes over only those that lie beyond the window.
class TouchList {
public:
    TouchList(const queries::Part& part, const Path& path, double window,
              std::vector<CastTouch>& touches)
        : part_(part), path_(path), window_(window), limit_(path.length()), touches_(touches) {}

    [[nodiscard]] double limit() const { return limit_; }

    void try_shape(const State& state, const Proxy& proxy) {
        const Target target(state, proxy);
        const Path path(target.local_vector(path_.direction()), path_.length());
        const LinearCast cast{part_.seen_from(target), path.direction(), path.length(), part_.skin};
        const auto keep = [&](const std::optional<Impact>& impact, const Triangle& triangle) {
            if (impact && dot(impact->normal, path.direction()) < -min_closing) {
                const queries::Finding finding{
                    impact->distance, target.world_point(triangle.corners[0] + impact->point),
                    target.world_vector(impact->normal), triangle.index, triangle.material};
                touches_.push_back(touch_of(proxy, finding, impact->order));
                limit_ = min(limit_, impact->distance + window_);
            }
        };
        if (!target.is_surface()) {
            keep(impact_on(geometry::core_of(target.convex()), cast, path.length()), {});
            return;
        }
        const WorldBox start = queries::box_around(cast.core, part_.skin);
        traverse_nearest(
            target.surface(), [&](const WorldBox& box) { return path.entry(start, box); }, limit_,
            [&](const Triangle& triangle) {
                const Vec3d& origin = triangle.corners[0];
                LinearCast moved = cast;
                moved.core.position -= origin;
                keep(impact_on(geometry::core_of(triangle, origin), moved, path.length()),
                     triangle);
                return limit_;
            });
    }

private:
    const queries::Part& part_;
    const Path& path_;
    double window_;
    double limit_;
    std::vector<CastTouch>& touches_;
};

}  // namespace

Slot first_solid_shape(const State& state, Slot body) {
    Slot slot = state.bodies[body].first_shape;
    while (slot != none && (state.shapes[slot].sensor || is_surface(state.shapes[slot]))) {
        slot = state.shapes[slot].next;
    }
    return slot;
}

Surroundings::Surroundings(Simulation& simulation, Slot shape, const WorldBox& box)
    : state_(simulation.state),
      nearby_(simulation.controllers.nearby),
      touches_(simulation.controllers.touches) {
    tidy_awake_tree(simulation);
    nearby_.clear();
    const Slot own = state_.shapes[shape].proxy;
    const auto note = [&](Slot proxy) {
        if (pair_between(state_, own, proxy)) {
            nearby_.push_back(proxy);
        }
    };
    for_each_overlap(state_, state_.resting_tree, box, note);
    for_each_overlap(state_, state_.awake_tree, box, note);
}

std::optional<CastTouch> Surroundings::cast_ray(const Position& origin, const Vec3d& by) const {
    const Ray ray{origin, narrowed(by)};
    const Path path = queries::path_along(ray.translation);
    std::optional<CastTouch> first;
    for (const Slot slot : nearby_) {
        const Proxy& proxy = state_.proxies[slot];
        if (path.entry({origin, origin}, proxy.box) > path.length()) {
            continue;
        }
        if (const auto finding = ray_hit_on(Target(state_, proxy), ray, path.length())) {
            const CastTouch touch = touch_of(proxy, *finding, finding->distance);
            first = !first || comes_first(touch, *first) ? touch : *first;
        }
    }
    return first;
}

std::span<const CastTouch> Surroundings::sweep(const queries::Part& part, const Vec3d& by,
                                               double window) const {
    touches_.clear();
    const Path path = queries::path_along(by);
    const WorldBox start = queries::box_around(
        geometry::core_of(part.convex, part.position, part.rotation), part.skin);
    TouchList list(part, path, window, touches_);
    for (const Slot slot : nearby_) {
        const Proxy& proxy = state_.proxies[slot];
        if (path.entry(start, proxy.box) <= list.limit()) {
            list.try_shape(state_, proxy);
        }
    }
    std::erase_if(touches_, [&](const CastTouch& touch) { return touch.distance > list.limit(); });
    std::sort(touches_.begin(), touches_.end(), comes_first);
    return touches_;
}

bool Surroundings::has_dynamic_body_besides(Slot body) const {
    return std::any_of(nearby_.begin(), nearby_.end(), [&](Slot proxy) {
        const Slot other = state_.proxies[proxy].body;
        return other != body && is_dynamic(state_.bodies[other]);
    });
}

}  // namespace isostep
