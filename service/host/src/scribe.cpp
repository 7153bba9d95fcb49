#include "isostep/host/scribe.hpp"

#include <utility>

#include "isostep/host/recordings.hpp"
#include "isostep/host/reply.hpp"
#include "isostep/wire.hpp"

namespace isostep::service {
namespace {

std::string stem_of(const std::string& world_id, WorldNumber number) {
    return world_id + "." + std::to_string(number);
}

Archive::File file_of(std::string name, std::string bytes) {
    return {std::move(name), [bytes = std::move(bytes)] { return Result<std::string>(bytes); }};
}

Archive::File file_of(const std::string& stem, const StoredResult& result) {
    return file_of(stem + "." + std::to_string(result.part) + ".result.json", result.json);
}

/// A world's id needs no escaping.
std::string result_json(const WorldSummary& world, const char* ending) {
    std::string hex;
    for (const char byte : world.result) {
        hex += to_hex(static_cast<unsigned char>(byte)).substr(14);
    }
    return R"({"world_id": ")" + world.id + R"(", "ending": ")" + ending +
           R"(", "unix_time_ms": )" + std::to_string(unix_time_ms()) + R"(, "epoch": )" +
           std::to_string(world.epoch) + R"(, "tick": )" + std::to_string(world.tick) +
           R"(, "hash": ")" + to_hex(world.hash) + R"(", "result_hex": ")" + hex + "\"}\n";
}

Moment moment_of(const Room& room) { return {room.audit().epoch(), room.audit().last_tick()}; }

}  // namespace

void archive_stored(Archive& archive, Storage& storage, const std::string& world_id,
                    WorldNumber number, const StoredResult& result) {
    const auto record = [&storage, number] {
        const Status stored = storage.flush();
        return stored.ok() ? storage.reader().recording(number) : stored;
    };
    const std::string stem = stem_of(world_id, number);
    archive.add({{stem + ".db", record}, file_of(stem, result)}, [&storage, number, result] {
        storage.post(
            {[number, result](DataFolder& folder) { folder.remove_unarchived(number, result); }});
    });
}

Scribe::Scribe(const Facilities& facilities, std::string world_id, const WorldPast& past,
               const Room& room)
    : facilities_(facilities),
      world_id_(std::move(world_id)),
      request_id_(past.request_id),
      number_(past.place.world),
      dormant_(past.is_upgraded || !past.hold.empty() || !past.failure.empty()),
      is_upgraded_(past.is_upgraded),
      part_(past.place.part),
      standing_{.epoch = room.audit().epoch(), .abandoned = past.abandoned},
      queued_(room.batches().waiting().size()),
      ticks_since_snapshot_(past.ticks_since_snapshot) {
    if (number_ != no_world && (room.finished() || !past.failure.empty())) {
        archived_ = moment_of(room);
    }
}

void Scribe::add(Storage::Write write, std::size_t bytes) {
    if (facilities_.storage != nullptr) {
        writes_.push_back(std::move(write));
        bytes_ += bytes;
    }
}

void Scribe::post() {
    if (!writes_.empty()) {
        facilities_.storage->post(std::exchange(writes_, {}), std::exchange(bytes_, 0));
    }
}

void Scribe::begin(Room& room) {
    const WorldNumber earlier = number_.exchange(facilities_.numbers.next());
    part_ = room.audit().epoch();
    if (facilities_.storage == nullptr) {
        return;
    }
    const Capture capture = room.capture();
    add([earlier, at = place(capture.tick), id = world_id_,
         bytes = wire::encode(StoredSetup::of(room, request_id_)), script = room.script(),
         snapshot = PackedSnapshot::of(*capture.save, capture.hash)](DataFolder& folder) {
        if (earlier != no_world) {
            folder.retire(earlier, unix_time_ms());
        }
        folder.add_world(at.world, id, bytes);
        folder.add_assets(StoredPlace::for_good(at.world), script->assets);
        folder.add_snapshot(at, snapshot, unix_time_ms());
    });
    queued_ = 0;
    ticks_since_snapshot_ = 0;
    lacks_requests_ = true;
}

void Scribe::keep_dormant(const WorldSummary& world) {
    if (facilities_.storage == nullptr) {
        return;
    }
    add([number = number()](DataFolder& folder) { folder.set_spared(number, true); });
    post();
    // A recording that is there already may be of the time before the damage.
    if (facilities_.archive != nullptr &&
        !facilities_.archive->has(stem_of(world_id_, number_) + ".db")) {
        archive_stored(*facilities_.archive, *facilities_.storage, world_id_, number_,
                       {part_, result_json(world, world.failure.empty() ? "stopped" : "failed")});
    }
}

void Scribe::wake(Room& room) {
    dormant_ = false;
    add([number = number()](DataFolder& folder) { folder.set_spared(number, false); });
    if (std::exchange(is_upgraded_, false)) {
        begin(room);
    }
}

void Scribe::note(Room& room, const TickRecord* tick, const WorldMarks& marks,
                  RequestLog& requests) {
    if (dormant_) {
        return;
    }
    const auto outcomes = requests.take_changes(std::exchange(lacks_requests_, false));
    standing_.abandoned = marks.abandoned;
    standing_.move = marks.move.stage == Move::Stage::leaving ? Move{} : marks.move;
    const bool was_reset =
        std::exchange(standing_.epoch, room.audit().epoch()) != room.audit().epoch();
    part_ = was_reset ? standing_.epoch : part_;
    if (facilities_.storage != nullptr) {
        if (was_reset) {
            queued_ = 0;
            add_snapshot(room);
        }
        if (tick != nullptr) {
            add_tick(*tick);
        }
        add_queued(room);
        for (const auto& each : outcomes) {
            add([number = number(), slot = each.first, bytes = wire::encode(each.second)](
                    DataFolder& folder) { folder.set_request(number, slot, bytes); });
        }
        standing_.room = room.standing();
        standing_.room.paused = standing_.room.paused && !marks.stalled;
        add_standing();
    }
    if (room.finished()) {
        archive(room, marks.abandoned ? "abandoned" : "finished");
    }
    post();
    if (ticks_since_snapshot_ >= (room.finished() ? 1 : facilities_.limits.max_recovery_ticks)) {
        pack_aside(room);
    }
}

void Scribe::add_tick(const TickRecord& tick) {
    AssetHandles assets;
    for (const AssetId& id : tick.asset_ids) {
        if (AssetHandle asset = facilities_.assets.find(id)) {
            assets.push_back(std::move(asset));
        }
    }
    add(
        [at = place(tick.tick), hash = tick.hash, frame = tick.frame,
         assets = std::move(assets)](DataFolder& folder) {
            folder.add_assets(at, assets);
            folder.add_frame(at, hash, frame);
        },
        tick.frame.size());
    queued_ = 0;
    ++ticks_since_snapshot_;
}

// A running world answers for a batch only after its tick, whose frame then holds it.
void Scribe::add_queued(const Room& room) {
    const std::vector<CheckedBatch>& waiting = room.batches().waiting();
    for (; !room.clock().running() && queued_ < waiting.size(); ++queued_) {
        const CheckedBatch& batch = waiting[queued_];
        add(
            [at = place(room.audit().last_tick() + 1), index = queued_,
             assets = batch.assets().named,
             frame = encode_frame({.batches = {batch.batch()}})](DataFolder& folder) {
                folder.add_assets(at, assets);
                folder.add_queued(at, index, frame);
            },
            batch.size_bytes());
    }
}

void Scribe::add_standing() {
    if (std::string bytes = wire::encode(standing_); bytes != encoded_standing_) {
        encoded_standing_ = std::move(bytes);
        add([number = number(), standing = encoded_standing_](
                DataFolder& folder) { folder.set_standing(number, standing); },
            encoded_standing_.size());
    }
}

// Later frames are worth nothing without it, so it keeps its place among the writes.
void Scribe::add_snapshot(Room& room) {
    add([capture = room.capture(), at = place(room.audit().last_tick())](DataFolder& folder) {
        folder.add_snapshot(at, PackedSnapshot::of(*capture.save, capture.hash), unix_time_ms());
    });
    ticks_since_snapshot_ = 0;
}

// This one only shortens a recovery, so it may come late, or not at all.
void Scribe::pack_aside(Room& room) {
    if (facilities_.storage == nullptr || packing_->exchange(true)) {
        return;
    }
    ticks_since_snapshot_ = 0;
    const auto pack = [storage = facilities_.storage, capture = room.capture(),
                       at = place(room.audit().last_tick())] {
        storage->post(
            {[at, snapshot = PackedSnapshot::of(*capture.save, capture.hash)](DataFolder& folder) {
                folder.add_snapshot(at, snapshot, unix_time_ms());
            }});
        return Status{};
    };
    facilities_.scheduler.run_aside(Lane::history, [pack, packing = packing_] {
        static_cast<void>(catch_failure(pack));
        *packing = false;
    });
}

void Scribe::stopped(Room& room) {
    if (dormant_) {
        return;
    }
    if (facilities_.storage != nullptr && (ticks_since_snapshot_ != 0 || *packing_)) {
        add_snapshot(room);
    }
    standing_.clean = true;
    add_standing();
    archive(room, "stopped");
    post();
    dormant_ = true;
}

void Scribe::failed(Room& room, const std::string& failure) {
    if (!std::exchange(dormant_, true)) {
        standing_.failure = failure;
        add_standing();
        archive(room, "failed");
        post();
    }
}

void Scribe::destroyed(Room& room) {
    dormant_ = true;
    add([number = number()](DataFolder& folder) { folder.retire(number, unix_time_ms()); });
    if (standing_.move.stage != Move::Stage::arriving) {
        archive(room, standing_.move.stage == Move::Stage::left ? "moved" : "destroyed");
    }
    post();
}

void Scribe::archive(Room& room, const char* ending) {
    if (facilities_.archive == nullptr ||
        std::exchange(archived_, moment_of(room)) == moment_of(room)) {
        return;
    }
    const WorldSummary last{.id = world_id_,
                            .epoch = room.audit().epoch(),
                            .tick = room.audit().last_tick(),
                            .hash = room.audit().last_hash(),
                            .result = room.finished() ? room.world().game().result : ""};
    const StoredResult result{part_, result_json(last, ending)};
    if (facilities_.storage != nullptr) {
        add([number = number(), result](DataFolder& folder) {
            folder.add_unarchived(number, result);
        });
        post();
        archive_stored(*facilities_.archive, *facilities_.storage, world_id_, number_, result);
        return;
    }
    const auto record =
        [id = world_id_,
         stretch = standing_.failure.empty() ? *room.stretch({}, {}) : room.whole_journal(),
         execution = facilities_.audit_execution] { return recording_of(id, stretch, execution); };
    const std::string stem = stem_of(world_id_, number_);
    facilities_.archive->add({{stem + ".db", record}, file_of(stem, result)});
}

void Scribe::file_desync(const DesyncRegistry::Entry& entry) {
    if (facilities_.storage != nullptr) {
        facilities_.storage->post({[entry](DataFolder& folder) {
            const Result<std::string> evidence = evidence_of(entry);
            folder.add_report(entry.report, evidence.ok() ? *evidence : "");
        }});
    }
    if (facilities_.archive != nullptr) {
        const std::string stem =
            stem_of(world_id_, number_) + "." + std::to_string(entry.report.number);
        std::vector<Archive::File> files;
        if (entry.evidence) {
            files.push_back({stem + ".evidence.db", [entry] { return evidence_of(entry); }});
        }
        files.push_back(file_of(stem + ".desync", encode(entry.report)));
        facilities_.archive->add(std::move(files));
    }
}

}  // namespace isostep::service
