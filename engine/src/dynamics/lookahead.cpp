#include "dynamics/lookahead.hpp"

#include "simulation.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

Vec3 at_most(const Vec3& v, float limit) {
    const float square = length_squared(v);
    return square > limit * limit ? v * (limit / sqrt(square)) : v;
}

/// Below the speculative distance, contacts catch a body however thin it is.
bool is_fast(const Body& body, float tick_s, float metre) {
    const float far =
        max(tuning::fast_share * body.thickness, tuning::speculative_distance_m * metre) / tick_s;
    const float lever_squared = body.reach * body.reach - body.thickness * body.thickness;
    return body.thickness > 0 && length_squared(body.linear_velocity) +
                                         length_squared(body.angular_velocity) * lever_squared >
                                     far * far;
}

Lead lead_of(const Body& body, float time_s, float tick_s, float metre) {
    const float max_move = tuning::max_lead_move_m * metre;
    const float limit =
        body.thickness > 0 ? min(max_move, tuning::max_lead_share * body.thickness) : max_move;
    // A fast body may have been stopped just where it meets something. It is seen there, and not
    // turned so far that it would come clear, or pass through.
    const bool fast = is_fast(body, tick_s, metre);
    const Vec3 move = fast ? Vec3{} : at_most(body.linear_velocity * time_s, limit);
    const float sweep = fast ? limit : tuning::max_lead_sweep_m * metre;
    const float max_turn = sweep / max(body.reach, sweep / tuning::max_lead_turn_rad);
    const Vec3 turn = at_most(body.angular_velocity * time_s, max_turn);
    const Quat rotation = normalized(Quat{turn.x / 2, turn.y / 2, turn.z / 2, 1} * body.rotation);
    const Vec3 swing =
        rotate(body.rotation, body.center_of_mass) - rotate(rotation, body.center_of_mass);
    return {move, turn, rotation, body.position + widened(move + swing)};
}

/// Seen ahead, a surface could be past the centre of a thin shape, and would push it out the far
/// side.
bool is_moving_surface(const State& state, std::uint32_t index) {
    bool found = false;
    if (state.bodies.awake()[index].type == BodyType::kinematic) {
        state.for_each_shape(state.bodies.awake_slot(index),
                             [&](const Shape& shape) { found = found || is_surface(shape); });
    }
    return found;
}

}  // namespace

void look_ahead(Simulation& simulation) {
    const State& state = simulation.state;
    // The mean of the times at which the sub-steps start.
    const auto substeps = static_cast<float>(state.header.settings.substeps);
    const float tick_s = state.tick_seconds();
    const float time_s = tick_s * (substeps - 1) / (2 * substeps);

    simulation.leads.resize(state.bodies.awake().size());
    simulation.workers.for_ranges(
        simulation.leads.size(), 1024, [&](auto begin, auto end, auto /*worker*/) {
            for (std::uint32_t index = begin; index < end; ++index) {
                simulation.leads[index] =
                    lead_of(state.bodies.awake()[index],
                            is_moving_surface(state, index) ? 0 : time_s, tick_s, state.metre());
            }
        });
}

}  // namespace isostep
