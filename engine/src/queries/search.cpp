#include "queries/search.hpp"

#include <algorithm>

namespace isostep::queries {
namespace {

bool ignores(const QueryFilter& filter, const Body& body) {
    const std::vector<BodyId>& ids = filter.ignore_bodies;
    return (filter.ignore_static && body.type == BodyType::static_body) ||
           (filter.ignore_kinematic && body.type == BodyType::kinematic) ||
           (filter.ignore_dynamic && body.type == BodyType::dynamic) ||
           std::find(ids.begin(), ids.end(), body.id) != ids.end();
}

}  // namespace

bool Search::sees(const Proxy& proxy) const {
    const Shape& shape = state_.shapes[proxy.shape];
    return (shape.filter.category & filter_.mask) != 0 &&
           (filter_.include_sensors || !shape.sensor) &&
           !ignores(filter_, state_.bodies[proxy.body]);
}

void Search::offer(const Proxy& proxy, const Rank& least, const Finding& finding,
                   double cast_length) const {
    const Rank rank{max(on_grid(finding.distance), least.distance), least.shape};
    if (!(rank < hits_.cutoff())) {
        return;
    }
    const Shape& shape = state_.shapes[proxy.shape];
    const double fraction = cast_length > 0 ? min(finding.distance / cast_length, 1.0) : 0;
    hits_.add(rank, {.body_id = shape.body_id,
                     .shape = shape.source,
                     .child = shape.child,
                     .triangle = finding.triangle,
                     .fraction = static_cast<float>(fraction),
                     .distance = static_cast<float>(rank.distance),
                     .point = finding.point,
                     .normal = narrowed(finding.normal),
                     .tag = state_.material_of(shape, finding.material).tag});
}

}  // namespace isostep::queries
