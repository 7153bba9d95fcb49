// The calls of World that search it. They share no scratch, so any number may run at once.
#include "isostep/world.hpp"
#include "queries/kinds.hpp"
#include "simulation.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

using queries::HitList;
using queries::QueryShape;
using queries::Search;

/// Few, since one query may cost a thousand times another.
constexpr std::uint32_t queries_per_block = 8;

/// Runs one query of any kind.
struct Asker {
    const Simulation& simulation;
    Search search;

    Status operator()(std::monostate /*refused*/) const { return {}; }

    Status operator()(const Ray& ray) const {
        find_ray_hits(search, ray);
        return {};
    }

    Status operator()(const ShapeCast& cast) const {
        const Result<QueryShape> shape = shape_of(cast);
        if (!shape.ok()) {
            return shape.status().within("shape_cast");
        }
        find_shape_hits(search, *shape, cast.translation);
        return {};
    }

    Status operator()(const Overlap& overlap) const {
        const Result<QueryShape> shape = shape_of(overlap);
        if (!shape.ok()) {
            return shape.status().within("overlap");
        }
        find_overlaps(search, *shape);
        return {};
    }

    Status operator()(const ClosestPoint& closest) const {
        find_closest_points(search, closest);
        return {};
    }

    template <class Kind>
    Result<QueryShape> shape_of(const Kind& kind) const {
        return QueryShape::create(kind.geometry, {kind.position, kind.rotation},
                                  simulation.asset_sources(), simulation.state.metre());
    }
};

Result<QueryResult> answer(const Simulation& simulation, const Query& query) {
    if (Status status = check_fields(query); !status.ok()) {
        return status;
    }
    HitList hits(query.mode, query.max_hits);
    const Asker asker{simulation, {simulation.state, query.filter, hits}};
    if (Status status = std::visit(asker, query.kind); !status.ok()) {
        return status;
    }
    return std::move(hits).result();
}

}  // namespace

Result<QueryResult> World::query(const Query& query) const {
    const FloatEnvironment environment;
    return answer(*simulation_, query);
}

std::vector<Result<QueryResult>> World::query(std::span<const Query> queries) const {
    const FloatEnvironment environment;
    std::vector<Result<QueryResult>> results(queries.size(), QueryResult{});
    const auto answer_range = [&](std::uint32_t begin, std::uint32_t end,
                                  std::uint32_t /*worker*/) {
        for (std::uint32_t index = begin; index < end; ++index) {
            results[index] = answer(*simulation_, queries[index]);
        }
    };
    simulation_->workers.for_ranges(queries.size(), queries_per_block, answer_range);
    return results;
}

Result<std::optional<Hit>> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
    const FloatEnvironment environment;
    if (Status status = check_fields(ray); !status.ok()) {
        return status;
    }
    if (const Status status = check_fields(filter); !status.ok()) {
        return status.within("filter");
    }
    HitList hits(QueryMode::first);
    find_ray_hits(Search(simulation_->state, filter, hits), ray);
    return hits.first();
}

}  // namespace isostep
