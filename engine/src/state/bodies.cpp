#include "state/bodies.hpp"

#include "collision/proxies.hpp"

namespace isostep {

Slot add_body(State& state, const BodyRecord& record, const std::string& name) {
    Body body{record};
    body.name = state.names.insert({record.id, name});
    const Slot slot = state.bodies.insert(body);
    if (record.awake) {
        state.bodies.wake(slot);
    }
    state.body_slots.insert(record.id, slot);
    return slot;
}

Slot add_shape(State& state, Slot body, Slot last, const ShapeRecord& record,
               const std::shared_ptr<const Asset>& asset, const WorldBox* box) {
    Shape shape{record};
    shape.asset = asset ? state.assets.acquire(asset) : none;
    shape.reach = reach_from(state.convex_of(shape), to_child(frame_of(shape), {}));
    const Slot slot = state.shapes.insert(shape);

    const Body& owner = state.bodies[body];
    const Slot proxy = add_proxy(
        state, body, slot, box != nullptr ? *box : fat_box(owner, tight_box(state, owner, shape)));
    state.shapes.edit(slot, [&](Shape& added) { added.proxy = proxy; });
    if (last != none) {
        state.shapes.edit(last, [&](Shape& before) { before.next = slot; });
    }
    state.bodies.edit(body, [&](Body& edited) {
        edited.first_shape = last == none ? slot : edited.first_shape;
        ++edited.shape_count;
    });
    return slot;
}

void remove_body(State& state, Slot body) {
    for (Slot slot = state.bodies[body].first_shape; slot != none;) {
        const Shape shape = state.shapes[slot];
        remove_proxy(state, shape.proxy);
        if (shape.asset != none) {
            state.assets.release(shape.asset);
        }
        state.shapes.erase(slot);
        slot = shape.next;
    }
    state.names.erase(state.bodies[body].id, state.bodies[body].name);
    state.bodies.erase(body);
}

void rename_body(State& state, Slot body, const std::string& name) {
    state.bodies.edit(body, [&](Body& edited) {
        state.names.erase(edited.id, edited.name);
        edited.name = state.names.insert({edited.id, name});
    });
}

Slot find_shape(const State& state, Slot body, std::uint32_t number) {
    Slot shape = state.bodies[body].first_shape;
    while (shape != none && state.shapes[shape].number != number) {
        shape = state.shapes[shape].next;
    }
    return shape;
}

}  // namespace isostep
