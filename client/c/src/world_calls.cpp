// A world of the caller's own: making, stepping and saving it.
#include <map>
#include <utility>

#include "scene_files.hpp"
#include "subject.hpp"
#include "values.hpp"

namespace isostep::c {
namespace {

Started start(const IsostepWorldOptions& options, const Execution& execution) {
    const auto scene = given_bytes(options.scene.data, options.scene.size, "options.scene");
    const auto snapshot =
        given_bytes(options.snapshot.data, options.snapshot.size, "options.snapshot");
    const bool has_snapshot = options.snapshot.data != nullptr;
    if (std::ranges::count(std::array{options.file != nullptr, !scene.empty(), has_snapshot},
                           true) > 1) {
        refuse(Code::invalid_argument, "options", "may have only one of file, scene and snapshot");
    }
    if (options.file != nullptr) {
        return require(start_from_file(path_of(options.file), execution));
    }
    if (has_snapshot) {
        return {require(World::from_snapshot(snapshot, execution)), {}};
    }
    Scene decoded = require(decode_scene(scene));
    if (scene.empty() && options.rules != nullptr) {
        decoded.rules = execution.rules->id().name;
    }
    return {require(World::create(decoded, execution)), Script(decoded)};
}

/// What has been given for the next frame.
struct Plans {
    std::map<SeatId, Input> inputs{};
    std::map<SeatId, bool> occupied{};
    std::vector<GameMessage> messages{};
};

struct OwnWorld final : Subject {
    explicit OwnWorld(const IsostepWorldOptions& options)
        : equipment(options.workers, options.rules), own(start(options, equipment.execution())) {
        if (options.rules != nullptr && !own.world.runs_rules()) {
            refuse(Code::invalid_argument, "options.rules",
                   "would never run: the scene or snapshot must name them in its `rules`");
        }
    }

    [[nodiscard]] const World& world() const override { return own.world; }
    Result<CreatedIds> apply(Batch batch) override { return own.world.apply(batch); }

    void check_seat(SeatId id) const {
        if (own.world.seat(id) == nullptr) {
            refuse(Code::not_found, "seat_id", "names no seat");
        }
    }

    void step() {
        Frame frame{.tick = own.world.tick() + 1, .messages = std::exchange(plans.messages, {})};
        for (const SeatState& seat : own.world.seats()) {
            if (const auto wanted = plans.occupied.find(seat.id);
                wanted != plans.occupied.end() && wanted->second != seat.occupied) {
                (seat.occupied ? frame.leaves : frame.joins).push_back(seat.id);
            }
            if (const auto input = plans.inputs.find(seat.id); input != plans.inputs.end()) {
                frame.inputs.push_back({seat.id, input->second});
            }
        }
        plans.occupied.clear();
        own.script.add_to(frame);
        require(own.world.advance(frame).status());
    }

    Equipment equipment;
    Started own;
    Plans plans;
    std::map<std::uint32_t, Save> saves;
};

template <class Work>
IsostepStatus on_own(IsostepWorld* handle, const Work& work) {
    return guarded([&] {
        const Held<Subject> subject = worlds().hold(handle);
        auto* const own = dynamic_cast<OwnWorld*>(&*subject);
        if (own == nullptr) {
            refuse(Code::failed_precondition, "world", "must be one of your own for this call");
        }
        work(*own);
    });
}

}  // namespace

Table<IsostepWorld, Subject>& worlds() {
    static auto& table = *new Table<IsostepWorld, Subject>("world");
    return table;
}

}  // namespace isostep::c

using namespace isostep;
using namespace isostep::c;

IsostepStatus isostep_world_create(const IsostepWorldOptions* options, IsostepWorld** world) {
    return guarded([&] {
        given(world, "world") = nullptr;
        *world = worlds().add(std::make_shared<OwnWorld>(read_struct(options, "options")));
    });
}

IsostepStatus isostep_world_destroy(IsostepWorld* world) {
    return on_own(world, [&](OwnWorld& /*it*/) { worlds().remove(world); });
}

IsostepStatus isostep_read_scene(const char* file, void* buffer, size_t capacity, size_t* count) {
    return guarded([&] {
        const Scene scene = require(read_scene(path_of(&given(file, "file"))));
        write_bytes(buffer, capacity, count, encode_scene(scene));
    });
}

IsostepStatus isostep_world_set_input(IsostepWorld* world, uint32_t seat_id,
                                      const IsostepInput* input) {
    return on_own(world, [&](OwnWorld& it) {
        Input own = from_c(given(input, "input"));
        it.check_seat(seat_id);
        const Status status = check(own);
        require(status.ok() ? status : status.within("input"));
        it.plans.inputs[seat_id] = std::move(own);
    });
}

IsostepStatus isostep_world_set_occupied(IsostepWorld* world, uint32_t seat_id, uint32_t occupied) {
    return on_own(world, [&](OwnWorld& it) {
        it.check_seat(seat_id);
        it.plans.occupied[seat_id] = occupied != 0;
        if (occupied == 0) {
            it.plans.inputs.erase(seat_id);
        }
    });
}

IsostepStatus isostep_world_send_message(IsostepWorld* world, uint32_t seat_id, const void* data,
                                         size_t size) {
    return on_own(world, [&](OwnWorld& it) {
        GameMessage message{seat_id, std::string(given_bytes(data, size, "data"))};
        require(check(message));
        if (it.plans.messages.size() == limits::max_messages_per_frame) {
            refuse(Code::resource_exhausted, "", "the frame has max_messages_per_frame already");
        }
        it.plans.messages.push_back(std::move(message));
    });
}

IsostepStatus isostep_world_step(IsostepWorld* world, uint32_t ticks) {
    return on_own(world, [&](OwnWorld& it) {
        for (std::uint32_t done = 0; done < ticks && !it.world().game().finished; ++done) {
            it.step();
        }
    });
}

IsostepStatus isostep_world_advance(IsostepWorld* world, const void* frame, size_t size) {
    return on_own(world, [&](OwnWorld& it) {
        const Frame decoded = require(decode_frame(given_bytes(frame, size, "frame")));
        require(it.own.world.advance(decoded).status());
    });
}

IsostepStatus isostep_world_save(IsostepWorld* world, uint32_t slot) {
    return on_own(world, [&](OwnWorld& it) { it.own.world.save(it.saves[slot]); });
}

IsostepStatus isostep_world_restore(IsostepWorld* world, uint32_t slot) {
    return on_own(world, [&](OwnWorld& it) {
        if (!it.saves.contains(slot)) {
            refuse(Code::not_found, "slot", "has no save");
        }
        it.own.world.restore(it.saves[slot]);
        it.plans = {};
    });
}

IsostepStatus isostep_world_drop_save(IsostepWorld* world, uint32_t slot) {
    return on_own(world, [&](OwnWorld& it) { it.saves.erase(slot); });
}

IsostepStatus isostep_world_load(IsostepWorld* world, const void* snapshot, size_t size) {
    return on_own(world, [&](OwnWorld& it) {
        require(it.own.world.load(given_bytes(snapshot, size, "snapshot")));
        it.plans = {};
    });
}

IsostepStatus isostep_world_add_asset(IsostepWorld* world, const void* asset, size_t size,
                                      char id[65]) {  // NOLINT(*-avoid-c-arrays): as declared.
    return on_own(world, [&](OwnWorld& it) {
        given(id, "id") = '\0';
        AssetStore& store = it.equipment.assets();
        const AssetHandle cooked =
            require(store.cook(std::string(given_bytes(asset, size, "asset"))));
        store.keep(cooked);
        const AssetId& digits = info_of(*cooked).id;
        std::memcpy(id, digits.c_str(), digits.size() + 1);
    });
}
