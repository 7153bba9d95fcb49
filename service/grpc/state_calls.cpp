// GetHashTree and DiffSnapshot, which run a past tick again.
#include <algorithm>
#include <limits>
#include <utility>

#include "audit_calls.hpp"
#include "isostep/wire.hpp"
#include "unary.hpp"

namespace isostep::service {
namespace {

constexpr std::uint32_t default_part_count = 16;
constexpr std::uint32_t max_part_count = 1024;
constexpr std::uint32_t last_id = std::numeric_limits<std::uint32_t>::max();

/// Finishes the call with the status of `work(epoch, state)`, for a tick or else the last.
template <class Work>
void answer_from_state(Host& host, CancellableCall* call, const std::string& world_id,
                       std::optional<Tick> tick, const Work& work) {
    const auto finish = [call](const Status& status) { call->Finish(to_grpc(status)); };
    const Result<std::shared_ptr<HostedWorld>> world = find_world(host, world_id);
    const Tick wanted = tick.value_or(world.ok() ? (*world)->summary().tick : 0);
    const auto from_stretch = [&host, finish, wanted, work,
                               cancelled = call->cancelled()](const Stretch& stretch) {
        const Result<World> past =
            stretch.world_at(wanted, host.execution(Lane::history), cancelled.get());
        if (!past.ok()) {
            return past.status();
        }
        const Inventory state(*past);
        if (state.hash() != stretch.hash(wanted)) {
            return Status{Code::internal, "",
                          "the server ran tick " + std::to_string(wanted) +
                              " again, and did not get the hash that it had sent"};
        }
        work(stretch.epoch(), state);
        finish({});
        return Status{};
    };
    run_on_stretch(host, world_id, wanted, wanted, "tick", from_stretch, finish);
}

KeyRange keys_of(IdRange ids) {
    return {{ids.first},
            ids.last == last_id ? std::nullopt : std::optional(EntityKey{ids.last + 1})};
}

void add_part(const Inventory& state, Section section, IdRange ids, v1::GetHashTreeResponse& out) {
    v1::HashNode& node = *out.add_parts();
    node.set_section(std::string(section_name(section)));
    node.set_first_id(ids.first);
    node.set_last_id(ids.last);
    node.set_entity_count(state.keys(section, keys_of(ids)).size());
    node.set_hash(to_hex(state.hash(section, keys_of(ids))));
}

void add_parts(const Inventory& state, Section section, IdRange ids, std::uint32_t count,
               v1::GetHashTreeResponse& out) {
    const std::span<const EntityKey> keys = state.keys(section, keys_of(ids));
    std::uint32_t first = ids.first;
    for (std::size_t part = 1; part < count && !keys.empty(); ++part) {
        const std::uint32_t cut = keys[keys.size() * part / count].id;
        if (cut > std::max(first, keys.front().id)) {
            add_part(state, section, {std::exchange(first, cut), cut - 1}, out);
        }
    }
    add_part(state, section, {first, ids.last}, out);
}

}  // namespace

void run_on_stretch(Host& host, const std::string& world_id, std::optional<Tick> first,
                    std::optional<Tick> last, const char* field,
                    std::function<Status(const Stretch&)> work,
                    const std::function<void(const Status&)>& refuse) {
    const Result<std::shared_ptr<HostedWorld>> world = find_world(host, world_id);
    if (!world.ok()) {
        refuse(world.status());
        return;
    }
    const auto take = [first, last, field](Room& room) {
        Result<Stretch> stretch = room.stretch(first, last);
        return stretch.ok() ? stretch : stretch.status().within(field);
    };
    (*world)->ask(
        take,
        Reply<Stretch>([&host, work = std::move(work), refuse](const Result<Stretch>& stretch) {
            stretch.ok() ? host.run(
                               Lane::history, [work, stretch] { return work(*stretch); }, refuse)
                         : refuse(stretch.status());
        }));
}

grpc::ServerUnaryReactor* start_call(Host& host, const v1::GetHashTreeRequest& request,
                                     v1::GetHashTreeResponse& response) {
    auto* const call = new CancellableCall;
    const std::optional<Section> section = section_from_name(request.section());
    const IdRange ids{request.first_id(), request.has_last_id() ? request.last_id() : last_id};
    if (!section && !request.section().empty()) {
        call->Finish(to_grpc({Code::invalid_argument, "section",
                              "must be a name that the root's parts have, such as bodies"}));
        return call;
    }
    if (ids.last < ids.first) {
        call->Finish(to_grpc({Code::invalid_argument, "last_id", "must not be below first_id"}));
        return call;
    }
    const std::uint32_t count = request.part_count() == 0
                                    ? default_part_count
                                    : std::min(request.part_count(), max_part_count);
    answer_from_state(
        host, call, request.world_id(),
        request.has_tick() ? std::optional(request.tick()) : std::nullopt,
        [&response, section, ids, count](Epoch epoch, const Inventory& state) {
            response.set_epoch(epoch);
            response.set_tick(state.tick());
            response.set_hash(to_hex(section ? state.hash(*section, keys_of(ids)) : state.hash()));
            for (const Section each : all_sections) {
                if (!section) {
                    add_part(state, each, {}, response);
                } else if (each == section) {
                    add_parts(state, each, ids, count, response);
                }
            }
        });
    return call;
}

grpc::ServerUnaryReactor* start_call(Host& host, const v1::DiffSnapshotRequest& request,
                                     v1::DiffSnapshotResponse& response) {
    auto* const call = new CancellableCall;
    const auto decode_and_compare = [&host, call, &request, &response] {
        const Result<Inventory> theirs = Inventory::of_snapshot(request.snapshot());
        if (!theirs.ok()) {
            return Status{Code::invalid_argument, theirs.status().field, theirs.status().message};
        }
        answer_from_state(host, call, request.world_id(),
                          request.has_tick() ? request.tick() : theirs->tick(),
                          [&response, other = *theirs](Epoch epoch, const Inventory& state) {
                              const Differences found = diff(state, other, max_differences);
                              response.set_epoch(epoch);
                              response.set_tick(state.tick());
                              response.set_server_hash(to_hex(state.hash()));
                              response.set_snapshot_hash(to_hex(other.hash()));
                              for (const Difference& each : found.list) {
                                  response.add_differences()->ParseFromString(wire::encode(each));
                              }
                              response.set_more_differences(found.more);
                          });
        return Status{};
    };
    host.run(Lane::history, decode_and_compare,
             [call](const Status& status) { call->Finish(to_grpc(status)); });
    return call;
}

}  // namespace isostep::service
