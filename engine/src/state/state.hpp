// All of a world's state. Whatever is here is saved and restored; whatever is not is scratch.
#pragma once

#include <vector>

#include "collision/aabb_tree.hpp"
#include "state/assets.hpp"
#include "state/entities.hpp"
#include "state/id_map.hpp"
#include "state/names.hpp"

namespace isostep {

/// Two shapes have a pair or a contact if their fat boxes overlap, their filters allow it, and a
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
    Assets assets;

    /// Awake with their bodies. A leaf's payload is a proxy's slot.
    Store<Proxy> proxies;
    AabbTree<FlatArray> awake_tree;
    AabbTree<PagedArray> resting_tree;

    // In no order.
    std::vector<Pair> pairs;
    std::vector<Contact> contacts;
    Store<Contact> sleeping_contacts;

    // In id order.
    std::vector<SeatState> seats;
    std::vector<TargetRecord> targets;

    [[nodiscard]] float tick_seconds() const {
        return 1.0F / static_cast<float>(header.settings.tick_rate);
    }

    [[nodiscard]] std::size_t pair_limit() const {
        return limits::max_pairs + limits::max_pairs_per_shape * shapes.size();
    }

    /// Whoever adds pairs stops once this holds. Which ones are then missing is not deterministic,
    /// so nothing may run after that.
    [[nodiscard]] bool has_too_many_pairs(std::size_t to_add = 0) const {
        return pairs.size() + contacts.size() + to_add > pair_limit();
    }

    [[nodiscard]] Convex convex_of(const Shape& shape) const {
        return {shape.kind, shape.radius, shape.half_extents,
                shape.asset == none ? nullptr : assets[shape.asset].polytope.get()};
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
        archive(header, bodies, body_slots, sleeping_body_count, names, shapes, assets, proxies,
                awake_tree, resting_tree, pairs, contacts, sleeping_contacts, seats, targets);
    }
};

}  // namespace isostep
