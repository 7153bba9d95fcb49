// The calls of World that read it.
#include <algorithm>
#include <tuple>

#include "collision/ray_cast.hpp"
#include "isostep/world.hpp"
#include "simulation.hpp"
#include "state/field_check.hpp"
#include "state/hash_tree.hpp"

namespace isostep {
namespace {

BodyState state_of(const State& state, const Body& body) {
    return {body.id,
            state.names.text(body.name),
            body.type,
            body.awake,
            body.position,
            body.rotation,
            body.linear_velocity,
            body.angular_velocity};
}

ContactState state_of(const State& state, const Contact& contact) {
    const Body& a = state.bodies[contact.links.body_a];
    const Body& b = state.bodies[contact.links.body_b];
    const Transform b_in_a =
        relative(ContactPose{&a.position, &a.rotation}, {&b.position, &b.rotation});
    float separation = 0;
    for (std::uint32_t i = 0; i < contact.point_count; ++i) {
        const Vec3 point = to_parent(b_in_a, {contact.x[i], contact.y[i], contact.z[i]});
        const float gap = dot(contact.normal, point) - contact.planes[i];
        separation = i == 0 ? gap : min(separation, gap);
    }
    const PairRecord& pair = contact.pair;
    const Vec3 normal = rotate(a.rotation, contact.normal);
    if (pair.body_a < pair.body_b) {
        return {pair.body_a, pair.shape_a, pair.body_b, pair.shape_b, normal, separation};
    }
    return {pair.body_b, pair.shape_b, pair.body_a, pair.shape_a, -normal, separation};
}

}  // namespace

Tick World::tick() const { return simulation_->state.header.tick; }

const Settings& World::settings() const { return simulation_->state.header.settings; }

std::size_t World::body_count() const { return simulation_->state.bodies.size(); }

std::size_t World::awake_body_count() const { return simulation_->state.bodies.awake().size(); }

std::optional<BodyState> World::body(BodyId id) const {
    const State& state = simulation_->state;
    const Slot slot = state.body_slots.find(id);
    return slot == none ? std::nullopt : std::optional(state_of(state, state.bodies[slot]));
}

std::optional<MassProperties> World::mass_properties(BodyId id) const {
    const State& state = simulation_->state;
    const Slot slot = state.body_slots.find(id);
    if (slot == none) {
        return std::nullopt;
    }
    const Body& body = state.bodies[slot];
    return MassProperties{body.mass, body.center_of_mass, body.inertia};
}

std::vector<BodyState> World::bodies() const {
    const State& state = simulation_->state;
    std::vector<BodyState> all;
    all.reserve(state.bodies.size());
    state.bodies.for_each(
        [&](Slot /*slot*/, const Body& body) { all.push_back(state_of(state, body)); });
    std::sort(all.begin(), all.end(),
              [](const BodyState& a, const BodyState& b) { return a.id < b.id; });
    return all;
}

const std::vector<SeatState>& World::seats() const { return simulation_->state.seats; }

std::vector<ContactState> World::contacts() const {
    const FloatEnvironment environment;
    const State& state = simulation_->state;
    std::vector<ContactState> all;
    state.for_each_contact(
        [&](const Contact& contact) { all.push_back(state_of(state, contact)); });
    std::sort(all.begin(), all.end(), [](const ContactState& a, const ContactState& b) {
        return std::tie(a.body_a, a.shape_a, a.body_b, a.shape_b) <
               std::tie(b.body_a, b.shape_a, b.body_b, b.shape_b);
    });
    return all;
}

Result<std::optional<RayHit>> World::cast_ray(const Ray& ray) const {
    const FloatEnvironment environment;
    if (Status status = check_fields(ray); !status.ok()) {
        return status;
    }
    return first_hit(simulation_->state, ray);
}

Hash World::hash() const { return root_hash(simulation_->state, simulation_->workers); }

Hash World::hash(Section section, IdRange ids) const {
    return range_hash(simulation_->state, section, ids);
}

}  // namespace isostep
