// The calls of World that read it.
#include <algorithm>
#include <tuple>

#include "collision/contact_points.hpp"
#include "isostep/world.hpp"
#include "simulation.hpp"
#include "state/by_key.hpp"
#include "state/hash_tree.hpp"
#include "state/joints.hpp"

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
            body.angular_velocity,
            !body.disabled};
}

/// Of one manifold.
ContactState state_of(const State& state, const Contact& contact) {
    const PlacedContact placed = place_contact(state, contact);
    std::uint32_t deepest = 0;
    float impulse = 0;
    for (std::uint32_t i = 0; i < contact.point_count; ++i) {
        deepest = placed.gaps[i] < placed.gaps[deepest] ? i : deepest;
        impulse += contact.impulses[i];
    }
    Event ids = event_between({}, state.shape_of(contact.links.proxy_a),
                              state.shape_of(contact.links.proxy_b));
    ids.normal = placed.normal;
    ids = in_id_order(ids);
    const Settings& settings = state.header.settings;
    const float force = impulse * static_cast<float>(settings.tick_rate * settings.substeps);
    return {ids.body_a,
            ids.shape_a,
            ids.child_a,
            ids.body_b,
            ids.shape_b,
            ids.child_b,
            placed.points[deepest],
            ids.normal,
            placed.gaps[deepest],
            force};
}

}  // namespace

Tick World::tick() const { return simulation_->state.header.tick; }

const Settings& World::settings() const { return simulation_->state.header.settings; }

const GameState& World::game() const { return *simulation_->state.game; }

bool World::runs_rules() const {
    return !game().rules.name.empty() && game().rules == simulation_->rules_id;
}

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

std::vector<BodyPose> World::awake_poses() const {
    std::vector<BodyPose> poses;
    poses.reserve(awake_body_count());
    for (const Body& body : simulation_->state.bodies.awake()) {
        poses.push_back({body.id, body.position, body.rotation});
    }
    std::sort(poses.begin(), poses.end(),
              [](const BodyPose& a, const BodyPose& b) { return a.id < b.id; });
    return poses;
}

const SeatState* World::seat(SeatId id) const { return find_by_key(seats(), id); }

const std::vector<SeatState>& World::seats() const { return simulation_->state.seats; }

std::vector<ContactState> World::contacts() const {
    const FloatEnvironment environment;
    const State& state = simulation_->state;
    std::vector<const Contact*> sorted;
    state.for_each_contact([&](const Contact& contact) { sorted.push_back(&contact); });
    std::sort(sorted.begin(), sorted.end(),
              [](const Contact* a, const Contact* b) { return key_of(*a) < key_of(*b); });
    std::vector<ContactState> all;
    for (const Contact* contact : sorted) {
        const ContactState found = state_of(state, *contact);
        if (contact->manifold == 0) {
            all.push_back(found);
            continue;
        }
        const float force = all.back().force + found.force;
        all.back() = found.separation < all.back().separation ? found : all.back();
        all.back().force = force;
    }
    return all;
}

std::vector<SensorOverlap> World::sensor_overlaps() const {
    const State& state = simulation_->state;
    std::vector<SensorOverlap> all;
    state.overlaps.for_each([&](Slot /*slot*/, const Overlapping& overlap) {
        const Shape& a = state.shape_of(overlap.sensor);
        const Shape& b = state.shape_of(overlap.visitor);
        all.push_back({a.body_id, a.source, a.child, b.body_id, b.source, b.child});
    });
    const auto ids = [](const SensorOverlap& o) {
        return std::tie(o.body_a, o.shape_a, o.child_a, o.body_b, o.shape_b, o.child_b);
    };
    std::sort(all.begin(), all.end(),
              [&](const auto& a, const auto& b) { return ids(a) < ids(b); });
    return all;
}

std::optional<JointState> World::joint(JointId id) const {
    const FloatEnvironment environment;
    const State& state = simulation_->state;
    const Slot slot = state.joint_slots.find(id);
    return slot == none ? std::nullopt : std::optional(state_of(state, state.joints[slot]));
}

std::vector<JointState> World::joints() const {
    const FloatEnvironment environment;
    const State& state = simulation_->state;
    std::vector<JointState> all;
    all.reserve(state.joints.size());
    state.joints.for_each(
        [&](Slot /*slot*/, const Joint& joint) { all.push_back(state_of(state, joint)); });
    std::sort(all.begin(), all.end(),
              [](const JointState& a, const JointState& b) { return a.joint.id < b.joint.id; });
    return all;
}

AssetHandles World::assets() const {
    return assets_of(simulation_->state.assets.table(), simulation_->scene_assets);
}

const std::vector<Event>& World::events() const { return simulation_->events.events(); }

const std::vector<GameEvent>& World::game_events() const {
    return simulation_->events.game_events();
}

const Profile& World::profile() const { return simulation_->profile; }

Hash World::hash() const { return root_hash(simulation_->state, simulation_->workers); }

Hash World::hash(Section section, IdRange ids) const {
    return range_hash(simulation_->state, section, ids);
}

}  // namespace isostep
