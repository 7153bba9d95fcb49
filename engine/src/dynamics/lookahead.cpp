#include "dynamics/lookahead.hpp"

#include "math/lanes/four.hpp"
#include "simulation.hpp"
#include "state/bodies.hpp"
#include "state/body_lanes.hpp"
#include "tasks/prefetch.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

using F = four::Lanes;

static_assert(offsetof(Lead, move) < offsetof(Lead, turn) &&
              offsetof(Lead, turn) < offsetof(Lead, rotation));

Vector3<F> at_most(const Vector3<F>& v, F limit) {
    const F square = length_squared(v);
    return select(square > limit * limit, v * (limit / sqrt(square)), v);
}

/// What a lead is found from.
struct Moving {
    Vector3<F> linear_velocity;
    Vector3<F> angular_velocity;
    BodySizes<F> sizes;
};

/// Below the speculative distance, contacts catch a body however thin it is.
four::Mask is_fast(const Moving& body, float tick_s, float metre) {
    const F far = max(F(tuning::fast_share) * body.sizes.thickness,
                      F(tuning::speculative_distance_m * metre)) /
                  F(tick_s);

    return (body.sizes.thickness > F(0.0F)) &
           (length_squared(body.linear_velocity) +
                length_squared(body.angular_velocity) * body.sizes.lever_squared() >
            far * far);
}

struct Advance {
    Vector3<F> move;
    Vector3<F> turn;
};

Advance advance_of(const Moving& body, F time_s, float tick_s, float metre) {
    const F max_move(tuning::max_lead_move_m * metre);
    const F limit =
        select(body.sizes.thickness > F(0.0F),
               min(max_move, F(tuning::max_lead_share) * body.sizes.thickness), max_move);
    // A fast body may have been stopped just where it meets something. It is seen there, and not
    // turned so far that it would come clear, or pass through.
    const four::Mask fast = is_fast(body, tick_s, metre);
    const F sweep = select(fast, limit, F(tuning::max_lead_sweep_m * metre));
    const F max_turn = sweep / max(body.sizes.reach, sweep / F(tuning::max_lead_turn_rad));
    return {select(fast, Vector3<F>{}, at_most(body.linear_velocity * time_s, limit)),
            at_most(body.angular_velocity * time_s, max_turn)};
}

template <class IndexOf>
[[gnu::flatten]] void lead_block(Simulation& simulation, float time_s, const IndexOf& index_of) {
    const State& state = simulation.state;
    const auto body = [&](unsigned l) { return &state.bodies.awake()[index_of(l)]; };
    const auto lead = [&](unsigned l) { return &simulation.leads[index_of(l)]; };
    std::array<Quad<float>, F::width> rows{};
    for (unsigned l = 0; l < F::width; ++l) {
        prefetch(item_ahead(state.bodies.awake(), index_of(l)));
        // Seen ahead, a surface could be past the centre of a thin shape, and would push it out the
        // far side.
        rows[l].x = is_moving_surface(state, *body(l)) ? 0 : time_s;
    }
    const auto row = [&](unsigned l) { return &rows[l]; };

    const auto [move, turn] =
        advance_of({xyz(F::gather([&](unsigned l) { return &body(l)->linear_velocity; })),
                    xyz(F::gather([&](unsigned l) { return &body(l)->angular_velocity; })),
                    gather_sizes<F>(body)},
                   F::gather(row).x, state.tick_seconds(), state.metre());
    const Quaternion<F> now =
        as_rotation(F::gather([&](unsigned l) { return &body(l)->rotation; }));
    const Vector3<F> center = xyz(F::gather([&](unsigned l) { return &body(l)->center_of_mass; }));
    const Vector3<F> half = turn * F(0.5F);
    const Quaternion<F> q = normalized(Quaternion<F>{half.x, half.y, half.z, F(1.0F)} * now);

    // Each of the first two runs over into the next.
    F::scatter([&](unsigned l) { return &lead(l)->move; }, quad(move, F(0.0F)));
    F::scatter([&](unsigned l) { return &lead(l)->turn; }, quad(turn, F(0.0F)));
    F::scatter([&](unsigned l) { return &lead(l)->rotation; }, {q.x, q.y, q.z, q.w});
    F::scatter(row, quad(move + (rotate(now, center) - rotate(q, center)), F(0.0F)));
    for (unsigned l = 0; l < F::width; ++l) {
        lead(l)->position = body(l)->position + widened(xyz(rows[l]));
    }
}

}  // namespace

void look_ahead(Simulation& simulation) {
    const State& state = simulation.state;
    // The mean of the times at which the sub-steps start.
    const auto substeps = static_cast<float>(state.header.settings.substeps);
    const float time_s = state.tick_seconds() * (substeps - 1) / (2 * substeps);

    simulation.leads.resize(state.bodies.awake().size());
    simulation.workers.for_ranges(simulation.leads.size(), 256,
                                  [&](auto begin, auto end, auto /*worker*/) {
                                      four::for_each_block(begin, end, [&](const auto& index_of) {
                                          lead_block(simulation, time_s, index_of);
                                      });
                                  });
}

}  // namespace isostep
