// Commands, for a world of the caller's own or for a call of the rules.
#include "subject.hpp"
#include "values.hpp"

using namespace isostep;
using namespace isostep::c;

namespace {

/// `make` gives the command. If `id` is not null, it gets that of what was created.
template <class Make>
IsostepStatus command(IsostepWorld* world, const Make& make, std::uint32_t* id = nullptr) {
    return guarded([&] {
        const CreatedIds ids = require(worlds().hold(world)->apply({{make()}}));
        if (id != nullptr) {
            *id = ids.at(0);
        }
    });
}

std::string text_of(const void* data, std::size_t size, const char* name) {
    return std::string(given_bytes(data, size, name));
}

}  // namespace

IsostepStatus isostep_world_create_body(IsostepWorld* world, const IsostepBodyDef* body,
                                        uint32_t* id) {
    return command(world, [&] { return from_c(read_struct(body, "body")); }, id);
}

IsostepStatus isostep_world_copy_body(IsostepWorld* world, uint32_t template_body_id,
                                      const IsostepPosition* position, const IsostepQuat* rotation,
                                      uint32_t* id) {
    const auto make = [&] {
        return CopyBody{template_body_id, 0, optional_from_c(position), optional_from_c(rotation)};
    };
    return command(world, make, id);
}

IsostepStatus isostep_world_destroy_body(IsostepWorld* world, uint32_t id) {
    return command(world, [&] { return DestroyBody{id}; });
}

IsostepStatus isostep_world_teleport_body(IsostepWorld* world, uint32_t id,
                                          const IsostepPosition* position,
                                          const IsostepQuat* rotation) {
    return command(world, [&] {
        return TeleportBody{id, optional_from_c(position), optional_from_c(rotation)};
    });
}

IsostepStatus isostep_world_set_velocity(IsostepWorld* world, uint32_t id,
                                         const IsostepVec3* linear, const IsostepVec3* angular) {
    return command(
        world, [&] { return SetVelocity{id, optional_from_c(linear), optional_from_c(angular)}; });
}

IsostepStatus isostep_world_apply_impulse(IsostepWorld* world, uint32_t id,
                                          const IsostepVec3* impulse,
                                          const IsostepPosition* point) {
    return command(world, [&] {
        return ApplyImpulse{id, from_c(given(impulse, "impulse")), optional_from_c(point)};
    });
}

IsostepStatus isostep_world_apply_force(IsostepWorld* world, uint32_t id, const IsostepVec3* force,
                                        const IsostepPosition* point) {
    return command(world, [&] {
        return ApplyForce{id, from_c(given(force, "force")), optional_from_c(point)};
    });
}

IsostepStatus isostep_world_set_game_data(IsostepWorld* world, const void* data, size_t size) {
    return command(world, [&] { return SetGameData{text_of(data, size, "data")}; });
}

IsostepStatus isostep_world_emit_event(IsostepWorld* world, uint32_t game_kind, uint32_t seat_id,
                                       uint32_t body_id, const void* data, size_t size) {
    return command(
        world, [&] { return GameEvent{game_kind, seat_id, body_id, text_of(data, size, "data")}; });
}

IsostepStatus isostep_world_finish(IsostepWorld* world, const void* result, size_t size) {
    return command(world, [&] { return Finish{text_of(result, size, "result")}; });
}

IsostepStatus isostep_world_apply(IsostepWorld* world, const void* batch, size_t size,
                                  uint32_t* ids, size_t capacity, size_t* count) {
    return guarded([&] {
        const Held<Subject> subject = worlds().hold(world);
        Batch decoded = require(decode_batch(given_bytes(batch, size, "batch")));
        if (count != nullptr) {
            check_room(ids, capacity, count, decoded.commands.size());
        }
        const CreatedIds created = require(subject->apply(std::move(decoded)));
        if (count != nullptr) {
            write_list(ids, capacity, count, created);
        }
    });
}

IsostepStatus isostep_world_random(IsostepWorld* world, uint64_t* bits) {
    return guarded([&] {
        const Held<Subject> subject = worlds().hold(world);
        if (subject->game() == nullptr) {
            refuse(Code::failed_precondition, "world", "must be that of a call of the rules");
        }
        std::uint64_t& place = given(bits, "bits");
        place = subject->game()->random();
    });
}
