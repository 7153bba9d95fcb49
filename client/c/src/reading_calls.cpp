// Reading any kind of world.
#include "isostep/wire.hpp"
#include "subject.hpp"
#include "values.hpp"

namespace isostep::c {
namespace {

template <class Work>
IsostepStatus on_world(IsostepWorld* handle, const Work& work) {
    return guarded([&] { work(*worlds().hold(handle)); });
}

/// Null unless it is a thin client's.
const Session* thin(const Subject& it) {
    return it.session() != nullptr && !it.session()->is_replica() ? it.session() : nullptr;
}

const World& simulated(const Subject& it) {
    if (thin(it) != nullptr) {
        refuse(Code::failed_precondition, "world", "is a thin client's, which does not simulate");
    }
    return it.world();
}

std::vector<BodyState> bodies_of(const Subject& it) {
    return thin(it) != nullptr ? thin(it)->bodies() : it.world().bodies();
}

BodyState body_of(const Subject& it, BodyId id) {
    std::optional<BodyState> body = thin(it) != nullptr ? thin(it)->body(id) : it.world().body(id);
    if (!body) {
        refuse(Code::not_found, "id", "names no body");
    }
    return *std::move(body);
}

const std::vector<SeatState>& seats_of(const Subject& it) {
    return thin(it) != nullptr ? thin(it)->seats() : it.world().seats();
}

const SeatState& seat_of(const Subject& it, SeatId id) {
    const auto found = std::ranges::find(seats_of(it), id, &SeatState::id);
    if (found == seats_of(it).end()) {
        refuse(Code::not_found, "seat_id", "names no seat");
    }
    return *found;
}

QueryFilter filter_of(const IsostepQueryFilter* theirs) {
    if (theirs == nullptr) {
        return {};
    }
    const IsostepQueryFilter it = read_struct(theirs, "filter");
    const auto ignored = given_list(it.ignore_bodies, it.ignore_body_count, "filter.ignore_bodies");
    return {.mask = it.mask == 0 ? QueryFilter{}.mask : it.mask,
            .ignore_bodies = {ignored.begin(), ignored.end()},
            .include_sensors = it.include_sensors != 0};
}

}  // namespace

std::vector<IsostepEvent> Subject::events() const {
    std::vector<IsostepEvent> all;
    const auto add = [&](const auto& event) { all.push_back(to_c(event, world().tick())); };
    std::ranges::for_each(world().events(), add);
    std::ranges::for_each(world().game_events(), add);
    return all;
}

}  // namespace isostep::c

using namespace isostep;
using namespace isostep::c;

IsostepStatus isostep_world_info(IsostepWorld* world, IsostepWorldInfo* info) {
    return on_world(world, [&](Subject& it) {
        const Session* const session = it.session();
        const World& confirmed = session != nullptr ? session->world() : it.world();
        IsostepWorldInfo own{0,
                             confirmed.settings().tick_rate,
                             confirmed.tick(),
                             it.result() ? 1U : 0U,
                             static_cast<std::uint32_t>(seats_of(it).size()),
                             confirmed.runs_rules() ? 1U : 0U,
                             confirmed.game().rules.version};
        if (session != nullptr) {
            own.tick_rate = session->joined().tick_rate;
            own.tick = session->tick();
        }
        own.tick = it.game() != nullptr ? it.game()->tick() : own.tick;
        write_struct(info, own, "info");
    });
}

IsostepStatus isostep_world_hash(IsostepWorld* world, uint64_t* hash) {
    return on_world(world, [&](const Subject& it) {
        given(hash, "hash") = it.session() != nullptr ? it.session()->hash() : it.world().hash();
    });
}

IsostepStatus isostep_world_poses(IsostepWorld* world, IsostepPose* poses, size_t capacity,
                                  size_t* count) {
    return on_world(world, [&](const Subject& it) {
        std::vector<BodyState> bodies = bodies_of(it);
        std::erase_if(bodies, [](const BodyState& body) { return !body.enabled; });
        write_list(poses, capacity, count, bodies, [&](const BodyState& body) {
            const auto drawn = it.session() != nullptr ? it.session()->pose(body.id) : std::nullopt;
            return to_c(drawn.value_or(pose_of(body)), body.awake);
        });
    });
}

IsostepStatus isostep_world_bodies(IsostepWorld* world, IsostepBody* bodies, size_t capacity,
                                   size_t* count) {
    return on_world(world, [&](const Subject& it) {
        write_list(bodies, capacity, count, bodies_of(it),
                   [](const BodyState& body) { return to_c(body); });
    });
}

IsostepStatus isostep_world_body(IsostepWorld* world, uint32_t id, IsostepBody* body) {
    return on_world(world, [&](const Subject& it) { given(body, "body") = to_c(body_of(it, id)); });
}

IsostepStatus isostep_world_body_name(IsostepWorld* world, uint32_t id, void* buffer,
                                      size_t capacity, size_t* count) {
    return on_world(world, [&](const Subject& it) {
        write_bytes(buffer, capacity, count, body_of(it, id).name);
    });
}

IsostepStatus isostep_world_player_id(IsostepWorld* world, uint32_t seat_id, void* buffer,
                                      size_t capacity, size_t* count) {
    return on_world(world, [&](const Subject& it) {
        write_bytes(buffer, capacity, count, seat_of(it, seat_id).player_id);
    });
}

IsostepStatus isostep_world_seat_data(IsostepWorld* world, uint32_t seat_id, void* buffer,
                                      size_t capacity, size_t* count) {
    return on_world(world, [&](const Subject& it) {
        write_bytes(buffer, capacity, count, seat_of(it, seat_id).data);
    });
}

IsostepStatus isostep_world_seats(IsostepWorld* world, IsostepSeat* seats, size_t capacity,
                                  size_t* count) {
    return on_world(world, [&](const Subject& it) {
        write_list(seats, capacity, count, seats_of(it),
                   [](const SeatState& seat) { return to_c(seat); });
    });
}

IsostepStatus isostep_world_game_data(IsostepWorld* world, void* buffer, size_t capacity,
                                      size_t* count) {
    return on_world(world, [&](const Subject& it) {
        write_bytes(buffer, capacity, count,
                    thin(it) != nullptr ? thin(it)->game_data() : it.world().game().data);
    });
}

IsostepStatus isostep_world_result(IsostepWorld* world, void* buffer, size_t capacity,
                                   size_t* count) {
    return on_world(world, [&](const Subject& it) {
        const std::optional<std::string_view> result = it.result();
        if (!result) {
            refuse(Code::failed_precondition, "world", "has not finished");
        }
        write_bytes(buffer, capacity, count, *result);
    });
}

IsostepStatus isostep_world_events(IsostepWorld* world, IsostepEvent* events, size_t capacity,
                                   size_t* count) {
    return on_world(world,
                    [&](const Subject& it) { write_list(events, capacity, count, it.events()); });
}

IsostepStatus isostep_world_snapshot(IsostepWorld* world, void* buffer, size_t capacity,
                                     size_t* count) {
    return on_world(world, [&](Subject& it) {
        if (it.game() != nullptr) {
            refuse(Code::failed_precondition, "world", "is in the middle of a tick");
        }
        const World& shown = simulated(it);
        write_bytes(buffer, capacity, count,
                    (it.session() != nullptr ? it.session()->world() : shown).snapshot());
    });
}

IsostepStatus isostep_world_cast_ray(IsostepWorld* world, const IsostepPosition* origin,
                                     const IsostepVec3* translation,
                                     const IsostepQueryFilter* filter, IsostepHit* hit) {
    return on_world(world, [&](const Subject& it) {
        const Ray ray{from_c(given(origin, "origin")), from_c(given(translation, "translation"))};
        const Hit first = require(simulated(it).cast_ray(ray, filter_of(filter))).value_or(Hit{});
        given(hit, "hit") = {to_c(first.point), to_c(first.normal), first.distance,
                             first.fraction,    first.body_id,      first.shape,
                             first.child,       first.tag,          first.triangle};
    });
}

IsostepStatus isostep_world_query(IsostepWorld* world, const void* query, size_t size, void* buffer,
                                  size_t capacity, size_t* count) {
    return on_world(world, [&](const Subject& it) {
        const Query asked = require(wire::decode<Query>(given_bytes(query, size, "query")));
        write_bytes(buffer, capacity, count, wire::encode(require(simulated(it).query(asked))));
    });
}
