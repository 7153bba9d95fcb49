#include "isostep/host/parcel.hpp"

#include <set>
#include <utility>

#include "isostep/wire.hpp"

namespace isostep::service {

Departure Departure::of(Room& room, Move move, const std::string& request_id, bool paused,
                        const RequestLog& requests) {
    const AuditLog& audit = room.audit();
    Parcel parcel{.simulation_version = simulation_version,
                  .setup = StoredSetup::of(room, request_id),
                  .standing = {.epoch = audit.epoch(), .room = room.standing(), .clean = true},
                  .hash = audit.last_hash()};
    parcel.standing.room.paused = paused;
    for (Tick tick = audit.first_tick(); tick < audit.last_tick(); ++tick) {
        parcel.earlier_hashes.push_back(*audit.hash_at(tick));
    }
    AssetHandles assets = room.script()->assets;
    for (const CheckedBatch& batch : room.batches().waiting()) {
        parcel.queued.push_back(encode_frame({.batches = {batch.batch()}}));
        assets.insert(assets.end(), batch.assets().named.begin(), batch.assets().named.end());
    }
    for (const auto& [id, outcome] : requests.outcomes()) {
        parcel.requests.push_back(wire::encode(outcome));
    }
    return {std::move(move), std::move(parcel), room.capture(), std::move(assets)};
}

std::string Departure::pack() const {
    Parcel whole = parcel;
    whole.snapshot = capture.save->snapshot(SnapshotAssets::named);
    std::set<AssetHandle> all(assets.begin(), assets.end());
    for (const AssetHandle& asset : capture.save->assets()) {
        all.insert(asset);
    }
    for (const AssetHandle& asset : all) {
        whole.assets.emplace_back(bytes_of(*asset));
    }
    return wire::encode(whole);
}

Result<RecoveredWorld> unpack(const std::string& world_id, const std::string& bytes,
                              const Execution& execution) {
    Result<Parcel> parcel = wire::decode<Parcel>(bytes, wire::Unknown::skip);
    if (!parcel.ok()) {
        return parcel.status();
    }
    if (parcel->simulation_version != simulation_version) {
        return Status{Code::failed_precondition, "simulation_version",
                      "the sender's is " + std::to_string(parcel->simulation_version) +
                          " and the receiver's is " + std::to_string(simulation_version)};
    }
    if (Status status = check(parcel->setup.match); !status.ok()) {
        return status.within("match");
    }
    StoredTail tail{.hash = parcel->hash,
                    .snapshot = std::move(parcel->snapshot),
                    .earlier_hashes = std::move(parcel->earlier_hashes),
                    .queued = std::move(parcel->queued),
                    .requests = std::move(parcel->requests)};
    for (std::string& each : parcel->assets) {
        const Result<AssetHandle> asset = execution.assets->cook(std::move(each));
        if (!asset.ok()) {
            return asset.status().within("assets", tail.assets.size());
        }
        tail.assets.push_back(*asset);
    }
    const StoredWorld stored{.id = world_id,
                             .build = this_build(execution),
                             .setup = wire::encode(parcel->setup),
                             .standing = wire::encode(parcel->standing)};
    Result<RecoveredWorld> world = recover(stored, std::move(tail), 0, execution);
    if (world.ok() && !(world->past.failure + world->past.hold).empty()) {
        return Status{Code::failed_precondition, "", world->past.failure + world->past.hold};
    }
    return world;
}

}  // namespace isostep::service
