#include "dynamics/driven.hpp"

#include "collision/contact_points.hpp"
#include "dynamics/islands.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

/// Whether any motor within `part` of a joint has a speed.
template <class T>
bool runs(const T& part) {
    bool found = false;
    if constexpr (std::is_same_v<T, Motor>) {
        found = part.speed != 0 && part.max_force > 0;
    } else if constexpr (std::is_same_v<T, VectorMotor>) {
        found = length_squared(part.velocity) > 0 && part.max_force > 0;
    } else if constexpr (IsOptional<T>) {
        found = part && runs(*part);
    } else if constexpr (IsVariant<T>) {
        found = std::visit([](const auto& kind) { return runs(kind); }, part);
    } else if constexpr (IsMessage<T>) {
        for_each_field<T>([&](const auto& each) { found = found || runs(part.*each.member); });
    }
    return found;
}

bool creeps(const State& state, std::uint32_t index) {
    if (index == none) {
        return false;
    }
    const Body& body = state.bodies.awake()[index];
    return length(body.linear_velocity) + length(body.angular_velocity) * body.reach >
           body.sleep_speed * tuning::driven_share_of_sleep_speed;
}

}  // namespace

void keep_driven_awake(const State& state, Islands& islands) {
    const auto examine = [&](const std::vector<Edge>& edges, const auto& is_driven) {
        for (std::uint32_t index = 0; index < edges.size(); ++index) {
            const Edge& edge = edges[index];
            std::uint8_t& restless = islands.restless[islands.of_body[edge.an_awake_body()]];
            if (restless == 0 && is_driven(index) &&
                (creeps(state, edge.a) || creeps(state, edge.b))) {
                restless = 1;
            }
        }
    };
    examine(islands.edges, [&](std::uint32_t index) {
        const Contact& contact = state.contacts[index];
        return contact.links.conveys && length_squared(conveyed_velocity(state, contact)) > 0;
    });
    examine(islands.joint_edges, [&](std::uint32_t index) {
        return runs(state.joints[state.joint_loads.awake()[index].joint].kind);
    });
}

}  // namespace isostep
