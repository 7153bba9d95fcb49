// All of a world's state. Whatever is here is saved and restored; whatever is not is scratch.
#pragma once

#include <vector>

#include "collision/aabb_tree.hpp"
#include "collision/packed_tree.hpp"
#include "state/adjacency.hpp"
#include "state/assets.hpp"
#include "state/entities.hpp"
#include "state/id_map.hpp"
#include "state/names.hpp"

namespace isostep {

/// Two shapes have a pair or contacts if their fat boxes overlap, they may collide, and a
/// body of the two is awake. A sleeping island keeps its contacts and has no pairs. Boxes that part
/// at the end of a step keep theirs until the next narrow phase.
struct State {
    HeaderRecord header;
    Store<Body> bodies;
    IdMap body_slots;
    std::uint32_t sleeping_body_count = 0;
    Names names;
    /// All rest, since a step changes none.
    Store<Shape> shapes;
    /// Those with `contact_events`.
    std::uint32_t reporting_shape_count = 0;
    Assets assets;

    /// Awake with their bodies. A leaf's payload is a proxy's slot.
    Store<Proxy> proxies;
    PackedTree awake_tree;
    AabbTree resting_tree;
    /// The sensors that rest, which are in no other tree.
    AabbTree sensor_tree;
    std::uint32_t sensor_count = 0;
    /// All rest.
    Store<Overlapping> overlaps;
    Adjacency overlaps_of_proxy;

    /// All rest.
    Store<Joint> joints;
    Store<JointLoad> joint_loads;
    IdMap joint_slots;
    Adjacency joints_of_body;

    // In no order.
    std::vector<Pair> pairs;
    std::vector<Contact> contacts;
    Store<Contact> sleeping_contacts;

    // In id order.
    std::vector<SeatState> seats;
    std::vector<TargetRecord> targets;

    /// Never null. Saves share it, so a change replaces it.
    std::shared_ptr<const GameState> game = std::make_shared<const GameState>();

    [[nodiscard]] float tick_seconds() const {
        return 1.0F / static_cast<float>(header.settings.tick_rate);
    }

    /// One metre in the world's unit.
    [[nodiscard]] float metre() const { return header.settings.length_scale; }

    [[nodiscard]] std::size_t pair_limit() const {
        return limits::max_pairs + limits::max_pairs_per_shape * shapes.size();
    }

    /// Whoever adds pairs stops once this holds. Which ones are then missing is not deterministic,
    /// so nothing may run after that.
    [[nodiscard]] bool has_too_many_pairs(std::size_t to_add = 0) const {
        return pairs.size() + contacts.size() + overlaps.size() + to_add > pair_limit();
    }

    /// For a shape that is no surface.
    [[nodiscard]] Convex convex_of(const Shape& shape) const {
        return {shape.kind, shape.radius, shape.half_extents,
                shape.asset == none ? nullptr : assets[shape.asset].polytope.get()};
    }

    [[nodiscard]] ScaledSurface surface_of(const Shape& shape) const {
        return {assets[shape.asset].surface.get(), shape.scale};
    }

    /// `number` is that of a surface's triangle, or 0.
    [[nodiscard]] const Material& material_of(const Shape& shape, std::uint32_t number) const {
        return number == 0 ? shape.material : assets[shape.asset].materials[number - 1];
    }

    [[nodiscard]] const Shape& shape_of(Slot proxy) const { return shapes[proxies[proxy].shape]; }

    /// Whether the pair's contacts and hits are events.
    [[nodiscard]] bool reports(const PairLinks& links) const {
        return header.settings.contact_events || links.contact_events;
    }

    /// Calls `visit(shape)` in the order of the shapes' numbers.
    template <class Visit>
    void for_each_shape(Slot body, const Visit& visit) const {
        for (Slot shape = bodies[body].first_shape; shape != none; shape = shapes[shape].next) {
            visit(shapes[shape]);
        }
    }

    /// Calls `visit(contact)` for the awake and the sleeping, in no order.
    template <class Visit>
    void for_each_contact(const Visit& visit) const {
        for (const Contact& contact : contacts) {
            visit(contact);
        }
        sleeping_contacts.for_each([&](Slot /*slot*/, const Contact& contact) { visit(contact); });
    }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(header, bodies, body_slots, sleeping_body_count, names, shapes,
                reporting_shape_count, assets, proxies, awake_tree, resting_tree, sensor_tree,
                sensor_count, overlaps, overlaps_of_proxy, joints, joint_loads, joint_slots,
                joints_of_body, pairs, contacts, sleeping_contacts, seats, targets, game);
    }
};

}  // namespace isostep
