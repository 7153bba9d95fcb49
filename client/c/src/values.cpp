#include "values.hpp"

#include "boundary.hpp"

namespace isostep::c {
namespace {

static_assert(sizeof(IsostepInput::data) == limits::max_input_data_bytes);

Geometry geometry_of(const IsostepShapeDef& it) {
    switch (it.kind) {
        case ISOSTEP_SHAPE_SPHERE:
            return Sphere{it.size.x};
        case ISOSTEP_SHAPE_CAPSULE:
            return Capsule{it.size.x, it.size.y};
        case ISOSTEP_SHAPE_BOX:
            return Box{from_c(it.size)};
        case ISOSTEP_SHAPE_ASSET:
            return AssetId(&given(it.asset_id, "body.shapes.asset_id"));
        default:
            refuse(Code::invalid_argument, "body.shapes.kind", "must be from 1 to 4");
    }
}

std::optional<float> unless_zero(float value) {
    return value == 0 ? std::nullopt : std::optional(value);
}

ShapeDef shape_of(const IsostepShapeDef& it) {
    ShapeDef shape{.geometry = geometry_of(it),
                   .position = from_c(it.position),
                   .rotation = from_c(it.rotation),
                   .density = unless_zero(it.density),
                   .material = {.restitution = it.restitution, .tag = it.tag},
                   .filter = {.group = it.group},
                   .sensor = it.sensor != 0};
    if (it.scale.x != 0 || it.scale.y != 0 || it.scale.z != 0) {
        shape.scale = from_c(it.scale);
    }
    shape.material.friction = it.has_friction != 0 ? it.friction : shape.material.friction;
    shape.filter.category = it.category != 0 ? it.category : shape.filter.category;
    shape.filter.mask = it.mask != 0 ? it.mask : shape.filter.mask;
    return shape;
}

IsostepEvent confirmed(std::uint32_t kind, Tick tick) {
    IsostepEvent event{};
    event.tick = tick;
    event.kind = kind;
    event.certainty = ISOSTEP_CERTAINTY_CONFIRMED;
    event.is_new = 1;
    return event;
}

}  // namespace

Quat from_c(const IsostepQuat& it) {
    const bool is_unset = it.x == 0 && it.y == 0 && it.z == 0 && it.w == 0;
    return is_unset ? Quat{} : Quat{it.x, it.y, it.z, it.w};
}

Input from_c(const IsostepInput& it) {
    if (it.data_size > sizeof(it.data)) {
        refuse(Code::invalid_argument, "input.data_size", "must be at most 32");
    }
    return {it.move_x,
            it.move_y,
            it.move_z,
            it.buttons,
            it.view_yaw,
            it.view_pitch,
            std::string(given_bytes(it.data, it.data_size, "data"))};
}

BodyDef from_c(const IsostepBodyDef& it) {
    if (it.type > ISOSTEP_BODY_DYNAMIC) {
        refuse(Code::invalid_argument, "body.type", "must be from 0 to 3");
    }
    if (it.shape_count > limits::max_shapes_per_body) {
        refuse(Code::invalid_argument, "body.shape_count",
               "must be at most " + std::to_string(limits::max_shapes_per_body));
    }
    BodyDef body{.id = it.id,
                 .name = given_text(it.name),
                 .type = it.type == 0 ? BodyType::dynamic : static_cast<BodyType>(it.type),
                 .position = from_c(it.position),
                 .rotation = from_c(it.rotation),
                 .linear_velocity = from_c(it.linear_velocity),
                 .angular_velocity = from_c(it.angular_velocity),
                 .mass = unless_zero(it.mass),
                 .linear_damping = it.linear_damping,
                 .angular_damping = it.angular_damping,
                 .bullet = it.bullet != 0};
    body.enabled = it.disabled == 0;
    // The caller's release may have a struct of another size.
    const auto* next = reinterpret_cast<const char*>(it.shapes);
    while (body.shapes.size() < it.shape_count) {
        const auto shape =
            read_struct(reinterpret_cast<const IsostepShapeDef*>(next), "body.shapes");
        if (shape.struct_size != it.shapes->struct_size) {
            refuse(Code::invalid_argument, "body.shapes.struct_size", "must be the same in all");
        }
        body.shapes.push_back(shape_of(shape));
        next += shape.struct_size;
    }
    return body;
}

IsostepPose to_c(const BodyPose& it, bool awake) {
    const Quat& q = it.rotation;
    return {to_c(it.position), {q.x, q.y, q.z, q.w}, it.id, awake ? 1U : 0U};
}

IsostepBody to_c(const BodyState& it) {
    return {to_c(BodyPose{it.id, it.position, it.rotation}, it.awake), to_c(it.linear_velocity),
            to_c(it.angular_velocity), static_cast<std::uint32_t>(it.type), it.enabled ? 1U : 0U};
}

IsostepSeat to_c(const SeatState& it) {
    const Input& input = it.input;
    IsostepSeat seat{it.id,
                     it.body_id,
                     it.occupied ? 1U : 0U,
                     it.dropped ? 1U : 0U,
                     it.reserved ? 1U : 0U,
                     {input.move_x,
                      input.move_y,
                      input.move_z,
                      input.buttons,
                      input.view_yaw,
                      input.view_pitch,
                      0,
                      {}}};
    seat.input.data_size = static_cast<std::uint32_t>(
        input.data.copy(reinterpret_cast<char*>(seat.input.data), sizeof(seat.input.data)));
    return seat;
}

IsostepEvent to_c(const Event& it, Tick tick) {
    IsostepEvent event = confirmed(static_cast<std::uint32_t>(it.kind), tick);
    event.point = to_c(it.point);
    event.normal = to_c(it.normal);
    event.speed = it.speed;
    std::tie(event.body_a, event.shape_a, event.child_a, event.tag_a) =
        std::tie(it.body_a, it.shape_a, it.child_a, it.tag_a);
    std::tie(event.body_b, event.shape_b, event.child_b, event.tag_b) =
        std::tie(it.body_b, it.shape_b, it.child_b, it.tag_b);
    event.joint_id = it.joint_id;
    return event;
}

IsostepEvent to_c(const GameEvent& it, Tick tick) {
    IsostepEvent event = confirmed(ISOSTEP_EVENT_GAME, tick);
    event.game_kind = it.kind;
    event.seat_id = it.seat_id;
    event.body_a = it.body_id;
    event.data = {it.data.data(), it.data.size()};
    return event;
}

IsostepEvent to_c(const GameMessage& it, Tick tick) {
    IsostepEvent event = confirmed(ISOSTEP_EVENT_MESSAGE, tick);
    event.seat_id = it.seat_id;
    event.data = {it.data.data(), it.data.size()};
    return event;
}

}  // namespace isostep::c
