// The part of Host that opens its folders and brings back what they hold.
#include <utility>

#include "isostep/host/crash_log.hpp"
#include "isostep/host/host.hpp"

namespace isostep::service {

Status Host::open() {
    if (!options_.archive.empty()) {
        Result<std::unique_ptr<Archive>> archive = Archive::open(options_.archive, options_.warn);
        if (!archive.ok()) {
            return archive.status();
        }
        archive_ = *std::move(archive);
    }
    if (options_.data.empty()) {
        return {};
    }
    Result<DataFolder> folder = DataFolder::open(options_.data);
    if (!folder.ok()) {
        return folder.status();
    }
    storage_ = std::make_unique<Storage>(*std::move(folder), DataReader(options_.data), limits(),
                                         options_.warn);
    if (options_.notes_crashes) {
        note_crashes_in(options_.data / "crashes");
    }
    Status status = restore_assets_and_reports();
    status = status.ok() ? restore_worlds() : status;
    return status.ok() ? status : Status{status.code, options_.data.string(), status.to_string()};
}

Status Host::restore_assets_and_reports() {
    const DataReader& reader = storage_->reader();
    const auto note_loss = [this](const Status& status) {
        if (!status.ok()) {
            options_.warn("", "a stored upload is not kept: " + status.to_string());
        }
    };
    const Status uploads = reader.uploads([&](std::string bytes) {
        Result<AssetLibrary::Reservation> room = assets_.reserve(bytes.size());
        note_loss(room.ok() ? assets_.add(std::move(bytes), *std::move(room)).status()
                            : room.status());
    });
    note_loss(uploads);
    Result<std::vector<DesyncReport>> reports = reader.reports(limits().max_desyncs_kept);
    for (std::size_t i = 0; reports.ok() && i < reports->size(); ++i) {
        desyncs_.restore(std::move((*reports)[i]));
    }
    return reports.status();
}

std::vector<const StoredWorld*> Host::settle(const std::vector<StoredWorld>& stored) {
    std::map<std::string, const StoredWorld*> newest;
    for (const StoredWorld& each : stored) {
        for (const StoredResult& result : each.unarchived) {
            archive_ ? archive_stored(*archive_, *storage_, each.id, each.number, result)
                     : storage_->post({[number = each.number, result](DataFolder& folder) {
                           folder.remove_unarchived(number, result);
                       }});
        }
        // A world's id is free a moment before its end is stored.
        if (const StoredWorld* earlier = std::exchange(newest[each.id], &each);
            earlier != nullptr && !earlier->retired) {
            storage_->post({[number = earlier->number](DataFolder& folder) {
                folder.retire(number, unix_time_ms());
            }});
        }
    }
    std::vector<const StoredWorld*> live;
    for (const auto& [id, each] : newest) {
        if (!each->retired) {
            live.push_back(each);
        }
    }
    return live;
}

Status Host::restore_worlds() {
    const DataReader& reader = storage_->reader();
    const Result<WorldNumber> last_number = reader.last_number();
    const Result<std::vector<StoredWorld>> stored =
        last_number.ok() ? reader.worlds() : last_number.status();
    if (!stored.ok()) {
        return stored.status();
    }
    numbers_.go_on_from(*last_number);
    const std::vector<const StoredWorld*> live = settle(*stored);

    const std::map<WorldNumber, int> crashes = read_crashes(options_.data / "crashes");
    std::vector<Result<std::shared_ptr<HostedWorld>>> worlds(live.size(),
                                                             std::shared_ptr<HostedWorld>());
    const auto recover_one = [&](std::uint32_t index) {
        const StoredWorld& each = *live[index];
        const auto count = crashes.find(each.number);
        Result<RecoveredWorld> world = recover(
            each, reader.tail(each.number, assets_.store(), limits().max_hash_history_ticks),
            count == crashes.end() ? 0 : count->second, execution());
        worlds[index] =
            world.ok()
                ? Result(make_world(each.id, std::move(world->setup), std::move(world->past)))
                : world.status();
    };
    tasks(Lane::building).run(static_cast<std::uint32_t>(live.size()), TaskRef(&recover_one));
    for (const auto& world : worlds) {
        if (!world.ok()) {
            return world.status();
        }
    }
    for (const auto& world : worlds) {
        const WorldSummary summary = (*world)->summary();
        if (!summary.failure.empty() || !summary.hold.empty()) {
            options_.warn(summary.id, summary.hold.empty() ? summary.failure
                                                           : "world " + summary.id +
                                                                 " is held, since " + summary.hold);
        }
        (*world)->store_start();
        const std::lock_guard lock(mutex_);
        worlds_.emplace(summary.id, *world);
    }
    // The new epochs are stored before any has a tick. If that fails, the worlds pause.
    static_cast<void>(storage_->flush());
    storage_->start_trimming();
    for (const auto& world : worlds) {
        (*world)->start();
    }
    return {};
}

}  // namespace isostep::service
