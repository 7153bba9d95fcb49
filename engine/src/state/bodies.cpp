#include "state/bodies.hpp"

#include <algorithm>

#include "collision/proxies.hpp"

namespace isostep {
namespace {

bool conveys(const State& state, const Shape& shape) {
    const auto moves = [](const Material& material) {
        return length_squared(widened(material.surface_velocity)) > 0;
    };
    if (!is_surface(shape)) {
        return moves(shape.material);
    }
    const std::vector<Material>& others = state.assets[shape.asset].materials;
    return moves(shape.material) || std::any_of(others.begin(), others.end(), moves);
}

void fit_ball(const State& state, Shape& shape) {
    shape.ball_radius = shape.reach;
    if (is_surface(shape)) {
        return;
    }
    const Aabb bounds = bounds_of(state.convex_of(shape), shape.rotation);
    const Vec3 center = shape.position + (bounds.lower + bounds.upper) * 0.5F;
    if (const float radius = reach_from(state, shape, center); radius < 0.8F * shape.reach) {
        shape.ball_center = center;
        shape.ball_radius = radius;
    }
}

}  // namespace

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
               const AssetHandle& asset, const WorldBox* box) {
    Shape shape{record};
    shape.asset = asset ? state.assets.acquire(asset) : none;
    shape.reach = reach_from(state, shape, {});
    fit_ball(state, shape);
    shape.conveys = conveys(state, shape);
    state.reporting_shape_count += shape.contact_events ? 1 : 0;
    const Slot slot = state.shapes.insert(shape);

    const Body& owner = state.bodies[body];
    const Slot proxy =
        add_proxy(state, body, slot,
                  box != nullptr ? *box : fat_box(state, owner, tight_box(state, owner, shape)));
    state.shapes.edit(slot, [&](Shape& added) { added.proxy = proxy; });
    if (last != none) {
        state.shapes.edit(last, [&](Shape& before) { before.next = slot; });
    }
    state.bodies.edit(body, [&](Body& edited) {
        edited.first_shape = last == none ? slot : edited.first_shape;
        ++edited.shape_count;
        edited.source_count = static_cast<std::uint16_t>(record.source + 1);
    });
    return slot;
}

void replace_properties(State& state, Slot shape, const ShapeRecord& record) {
    state.shapes.edit(shape, [&](Shape& changed) {
        state.reporting_shape_count -= changed.contact_events ? 1 : 0;
        static_cast<ShapeRecord&>(changed) = record;
        state.reporting_shape_count += changed.contact_events ? 1 : 0;
        changed.conveys = conveys(state, changed);
    });
}

void remove_body(State& state, Slot body) {
    for (Slot slot = state.bodies[body].first_shape; slot != none;) {
        const Shape shape = state.shapes[slot];
        remove_proxy(state, shape.proxy);
        state.reporting_shape_count -= shape.contact_events ? 1 : 0;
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

float reach_from(const State& state, const Shape& shape, const Vec3& point) {
    const Vec3 local = to_child(frame_of(shape), point);
    if (!is_surface(shape)) {
        return reach_from(state.convex_of(shape), local);
    }
    const WorldBox box = scaled_bounds(state.assets[shape.asset], shape.scale);
    return length(narrowed(max(abs(box.lower - widened(local)), abs(box.upper - widened(local)))));
}

}  // namespace isostep
