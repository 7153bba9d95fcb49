// Reading a data folder.
#include <algorithm>
#include <limits>

#include "isostep/data_folder.hpp"
#include "isostep/recording_writer.hpp"
#include "isostep/wire.hpp"
#include "schema.hpp"

namespace isostep {
namespace {

using recording::Database;
using recording::Failure;
using recording::Row;
using recording::select;

template <class T>
T readable(Result<T> result, const std::string& what) {
    if (!result.ok()) {
        throw Failure(Code::data_loss,
                      "has " + what + " that cannot be read: " + result.status().to_string());
    }
    return *std::move(result);
}

/// Returns the damage that `work` meets. Any other failure passes.
template <class Work>
Status despite_damage(const Work& work) {
    try {
        work();
        return {};
    } catch (const Failure& failure) {
        if (failure.status.code != Code::data_loss) {
            throw;
        }
        return failure.status;
    }
}

StoredPlace place_in(const Row& row) {
    return {row.at(0).number, row.at(1).number, row.at(2).number};
}

void describe(Database& database, StoredWorld& world) {
    const auto of_world = [&](const char* table, const std::function<void(const Row&)>& visit) {
        select(database, table, "WHERE world = ?", {world.number}, visit);
    };
    of_world("retired", [&](const Row& /*row*/) { world.retired = true; });
    of_world("hosted", [&](const Row& row) {
        world.build =
            readable(wire::decode<Build>(row.at(2).bytes, wire::Unknown::skip), "a build");
        world.setup = row.at(3).bytes;
    });
    of_world("standings", [&](const Row& row) { world.standing = row.at(1).bytes; });
    of_world("unarchived", [&](const Row& row) {
        world.unarchived.push_back({row.at(1).number, std::string(row.at(2).bytes)});
    });
}

/// Those that are used at `place` or later.
void for_each_asset(Database& database, const StoredPlace& place,
                    const std::function<void(const Row&)>& visit) {
    select(database, "assets",
           "WHERE id IN (SELECT id FROM asset_uses WHERE world = ? AND (part, tick) >= (?, ?))",
           {place.world, place.part, place.tick}, visit);
}

/// Those after `place` in its part, up to `last`.
void for_each_frame(Database& database, const StoredPlace& place, Tick last,
                    const std::function<void(const Row&)>& visit) {
    Tick tick = place.tick;
    select(
        database, "frames", "WHERE world = ? AND part = ? AND tick > ? AND tick <= ? ORDER BY tick",
        {place.world, place.part, place.tick, last}, [&](const Row& row) {
            if (row.at(2).number != ++tick) {
                throw Failure(Code::data_loss, "lacks the frame of tick " + std::to_string(tick));
            }
            visit(row);
        });
}

constexpr Tick any_tick = std::numeric_limits<std::int64_t>::max();

std::vector<Hash> hashes_before(Database& database, const StoredPlace& place, std::size_t count) {
    std::vector<Hash> hashes;
    const auto take = [&](const Row& row) {
        if (row.at(0).number + hashes.size() + 1 == place.tick) {
            hashes.push_back(row.at(1).number);
        }
    };
    database.run(
        "SELECT tick, hash FROM frames WHERE world = ? AND part = ? AND tick < ? ORDER BY tick "
        "DESC LIMIT ?",
        {place.world, place.part, place.tick, count}, take);
    database.run(
        "SELECT tick, hash FROM snapshots WHERE world = ? AND part = ? ORDER BY tick LIMIT 1",
        {place.world, place.part}, take);
    std::reverse(hashes.begin(), hashes.end());
    return hashes;
}

/// The places of the last snapshots, as far back as a recording has room for.
std::vector<StoredPlace> last_snapshots(Database& database, WorldNumber world) {
    std::vector<StoredPlace> all;
    database.run(
        "SELECT world, part, tick FROM snapshots WHERE world = ? ORDER BY part DESC, tick DESC",
        {world}, [&](const Row& row) { all.push_back(place_in(row)); });
    std::vector<StoredPlace> places;
    std::uint64_t bytes = 0;
    for (const StoredPlace& place : all) {
        const Tick last =
            !places.empty() && places.back().part == place.part ? places.back().tick : any_tick;
        bytes += database.number(
            "SELECT coalesce(sum(length(frame)), 0) FROM frames WHERE world = ? AND part = ? AND "
            "tick > ? AND tick <= ?",
            {world, place.part, place.tick, last});
        bytes += database.number(
            "SELECT length(snapshot) FROM snapshots WHERE world = ? AND part = ? AND tick = ?",
            {world, place.part, place.tick});
        if (!places.empty() && bytes > DataReader::max_recording_bytes) {
            break;
        }
        places.push_back(place);
    }
    std::reverse(places.begin(), places.end());
    return places;
}

void copy(Database& database, const std::vector<StoredPlace>& places, RecordingWriter& writer) {
    for_each_asset(database, places.front(),
                   [&](const Row& row) { writer.add_asset(std::string(row.at(1).bytes)); });
    for (std::size_t i = 0; i < places.size(); ++i) {
        const StoredPlace& place = places[i];
        select(database, "snapshots", "WHERE world = ? AND part = ? AND tick = ?",
               {place.world, place.part, place.tick}, [&](const Row& row) {
                   const std::string snapshot = recording::snapshot_in(row);
                   if (i == 0 || places[i - 1].part != place.part) {
                       writer.start_part(place.part, place.tick);
                   }
                   writer.add_snapshot(row.at(3).number, snapshot);
               });
        const bool goes_on = i + 1 < places.size() && places[i + 1].part == place.part;
        for_each_frame(
            database, place, goes_on ? places[i + 1].tick : any_tick,
            [&](const Row& row) { writer.add_frame(row.at(3).number, row.at(4).bytes); });
    }
}

}  // namespace

template <class Work>
auto DataReader::read(const Work& work) const {
    return recording::guarded("", [&] {
        Database database(folder_ / "isostep.db", Database::Access::read);
        database.run("BEGIN");
        return work(database);
    });
}

Result<std::vector<StoredWorld>> DataReader::worlds() const {
    return read([](Database& database) {
        std::vector<StoredWorld> worlds;
        database.run(
            "SELECT world, id FROM hosted WHERE world NOT IN (SELECT world FROM retired) "
            "OR world IN (SELECT world FROM unarchived) ORDER BY world",
            {}, [&](const Row& row) {
                worlds.push_back({row.at(0).number, std::string(row.at(1).bytes)});
            });
        for (StoredWorld& world : worlds) {
            world.damage = despite_damage([&] { describe(database, world); });
        }
        return Result(std::move(worlds));
    });
}

Result<WorldNumber> DataReader::last_number() const {
    return read([](Database& database) {
        return Result(
            database.number("SELECT coalesce(max(world), 0) FROM (SELECT world FROM hosted UNION "
                            "SELECT world FROM cuts)"));
    });
}

Result<WorldNumber> DataReader::find(const std::string& id) const {
    return read([&](Database& database) {
        const WorldNumber world =
            database.number("SELECT world FROM hosted WHERE id = ? ORDER BY world DESC LIMIT 1",
                            {recording::Value(id, recording::Value::Type::text)});
        return world != no_world ? Result(world)
                                 : Status{Code::not_found, "", "there is no world " + id};
    });
}

Result<StoredTail> DataReader::tail(WorldNumber world, AssetStore& store,
                                    std::size_t max_hashes) const {
    return read([&](Database& database) {
        StoredTail tail;
        select(database, "snapshots", "WHERE world = ? ORDER BY part DESC, tick DESC LIMIT 1",
               {world}, [&](const Row& row) {
                   tail = {place_in(row), row.at(3).number, recording::snapshot_in(row)};
               });
        if (tail.place.world != world) {
            throw Failure(Code::data_loss, "has no snapshot");
        }
        for_each_frame(database, tail.place, any_tick, [&](const Row& row) {
            tail.frames.push_back({row.at(3).number, std::string(row.at(4).bytes)});
        });
        tail.earlier_hashes = hashes_before(database, tail.place, max_hashes);
        for_each_asset(database, tail.place, [&](const Row& row) {
            tail.assets.push_back(readable(store.cook(std::string(row.at(1).bytes)), "an asset"));
        });
        select(database, "queued", "WHERE world = ? AND part = ? AND tick = ? ORDER BY place",
               {world, tail.place.part, tail.place.tick + tail.frames.size() + 1},
               [&](const Row& row) { tail.queued.emplace_back(row.at(4).bytes); });
        select(database, "requests", "WHERE world = ?", {world},
               [&](const Row& row) { tail.requests.emplace_back(row.at(2).bytes); });
        return Result(std::move(tail));
    });
}

Result<std::string> DataReader::recording(WorldNumber world) const {
    return read([&](Database& database) -> Result<std::string> {
        StoredWorld stored{world};
        database.run("SELECT id FROM hosted WHERE world = ?", {world},
                     [&](const Row& row) { stored.id = row.at(0).bytes; });
        const std::vector<StoredPlace> places = last_snapshots(database, world);
        if (stored.id.empty() || places.empty()) {
            return Status{Code::not_found, "", "the recording is no longer stored"};
        }
        static_cast<void>(despite_damage([&] { describe(database, stored); }));
        RecordingWriter writer({stored.id, stored.build});
        static_cast<void>(despite_damage([&] { copy(database, places, writer); }));
        return writer.finish_in_memory();
    });
}

Status DataReader::uploads(const std::function<void(std::string)>& take) const {
    return read([&](Database& database) {
        for_each_asset(database, {}, [&](const Row& row) { take(std::string(row.at(1).bytes)); });
        return Status{};
    });
}

Result<std::vector<DesyncReport>> DataReader::reports(std::size_t count) const {
    return read([&](Database& database) {
        std::vector<DesyncReport> reports;
        database.run("SELECT report FROM reports ORDER BY number DESC LIMIT ?", {count},
                     [&](const Row& row) {
                         if (Result<DesyncReport> report = decode_report(row.at(0).bytes);
                             report.ok()) {
                             reports.push_back(*std::move(report));
                         }
                     });
        std::reverse(reports.begin(), reports.end());
        return Result(std::move(reports));
    });
}

Result<std::string> DataReader::evidence(std::uint64_t number) const {
    return read([&](Database& database) -> Result<std::string> {
        std::string evidence;
        select(database, "reports", "WHERE number = ?", {number},
               [&](const Row& row) { evidence = row.at(3).bytes; });
        if (evidence.empty()) {
            return Status{Code::not_found, "", "no evidence is stored"};
        }
        return evidence;
    });
}

}  // namespace isostep
