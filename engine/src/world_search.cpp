// The calls of World that search it.
#include "isostep/world.hpp"
#include "queries/ray_cast.hpp"
#include "simulation.hpp"
#include "state/field_check.hpp"

namespace isostep {

Result<QueryResult> World::query(const Query&) const {
    return Status{Code::internal, "", "to come"};
}

std::vector<Result<QueryResult>> World::query(std::span<const Query>) const { return {}; }

Result<std::optional<Hit>> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
    const FloatEnvironment environment;
    if (Status status = check_fields(ray); !status.ok()) {
        return status;
    }
    return first_hit(simulation_->state, ray, filter.mask);
}

}  // namespace isostep
