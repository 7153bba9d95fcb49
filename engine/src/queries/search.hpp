// The walk over a world's trees that all kinds of query share.
//
// The order in which the trees offer shapes cannot reach the answer. A shape's test knows nothing
// of the hits so far, and its distance is held to at least that of its box. So a box that is passed
// over holds only hits that the list would have refused.
#pragma once

#include "queries/hit_list.hpp"
#include "queries/target.hpp"

namespace isostep::queries {

class Search {
public:
    Search(const State& state, const QueryFilter& filter, HitList& hits)
        : state_(state), filter_(filter), hits_(hits) {}

    /// `distance_to(box)` is the least at which anything in a box could be found, or `never`, and
    /// is no less for a box within it. `test(target)` gives an optional `Finding`. `cast_length` is
    /// 0 for a query that is no cast.
    template <class DistanceTo, class Test>
    void run(double cast_length, const DistanceTo& distance_to, const Test& test) const {
        const auto measure = [&](const Aabb& box) { return on_grid(distance_to(widened(box))); };
        const auto visit = [&](Slot slot) {
            const Proxy& proxy = state_.proxies[slot];
            const Rank least{on_grid(distance_to(proxy.box)), key_of(proxy)};
            if (least < hits_.cutoff() && sees(proxy)) {
                if (const std::optional<Finding> finding = test(Target(state_, proxy))) {
                    offer(proxy, least, *finding, cast_length);
                }
            }
            return hits_.cutoff().distance;
        };
        if (!filter_.ignore_static || state_.sleeping_body_count > 0) {
            state_.resting_tree.traverse_nearest(measure, hits_.cutoff().distance, visit);
        }
        state_.awake_tree.traverse_nearest(measure, hits_.cutoff().distance, visit);
        if (filter_.include_sensors) {
            state_.sensor_tree.traverse_nearest(measure, hits_.cutoff().distance, visit);
        }
    }

private:
    [[nodiscard]] bool sees(const Proxy& proxy) const;
    void offer(const Proxy& proxy, const Rank& least, const Finding& finding,
               double cast_length) const;

    const State& state_;
    const QueryFilter& filter_;
    HitList& hits_;
};

}  // namespace isostep::queries
