#include "isostep/recording_writer.hpp"

#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>
#include <utility>

#include "file_kind.hpp"
#include "isostep/compression.hpp"
#include "isostep/wire.hpp"
#include "schema.hpp"

namespace isostep {

using recording::Database;
using recording::Failure;
using recording::the_world;
using recording::Value;

class RecordingWriter::Parts {
public:
    Parts(std::string name, Database opened, RecordingOptions chosen)
        : options(std::move(chosen)), database(std::move(opened)), name_(std::move(name)) {
        attempt([this] {
            // A crash of the program leaves the file whole all the same, and no tick waits for the
            // disk.
            database.run("PRAGMA synchronous = OFF");
            begin();
            recording::create_tables(database);
            if (!options.scene.empty()) {
                add_row("scenes", {the_world, options.scene});
            }
            commit();
        });
    }

    template <class Work>
    void attempt(const Work& work) {
        if (status.ok() && !finished) {
            status = recording::guarded(name_, [&] {
                work();
                return Status{};
            });
        }
    }

    void add_row(const std::string& table, const recording::Row& row) {
        recording::put(database, table, row);
        ++rows;
    }

    void add_asset(const AssetId& id, std::string_view bytes) {
        if (assets.insert(id).second) {
            add_row("assets", {Value(id, Value::Type::text), bytes});
        }
    }

    void require_part() const {
        if (part == 0) {
            throw Failure(Code::failed_precondition, "needs a snapshot to start from");
        }
    }

    void store_part() {
        if (part != 0) {
            recording::put(database, "parts", {the_world, part, epoch, first_tick, last_tick});
        }
    }

    void store_world(bool is_whole) {
        recording::put(database, "worlds",
                       {the_world, Value(options.world_id, Value::Type::text),
                        wire::encode(options.build), is_whole ? 1U : 0U, rows});
    }

    void commit() {
        store_part();
        store_world(false);
        // If a reader is in the way, the next commit takes these rows too.
        if (database.try_run("COMMIT")) {
            begin();
        }
    }

    const RecordingOptions options;
    Database database;
    Status status;
    bool finished = false;
    /// With the world's own.
    std::uint64_t rows = 1;
    std::set<AssetId> assets;
    // Of the latest part, counted from 1.
    std::uint64_t part = 0;
    Epoch epoch = 0;
    Tick first_tick = 0;
    Tick last_tick = 0;
    std::optional<Tick> snapshot_tick;

private:
    /// The lock tells others that the file has a writer.
    void begin() { database.run("BEGIN IMMEDIATE"); }

    std::string name_;
};

RecordingWriter::RecordingWriter(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

RecordingWriter::RecordingWriter(RecordingOptions options)
    : parts_(std::make_unique<Parts>("", Database(), std::move(options))) {}

RecordingWriter::RecordingWriter(RecordingWriter&& other) noexcept = default;

RecordingWriter::~RecordingWriter() {
    if (parts_) {
        static_cast<void>(finish());
    }
}

Result<RecordingWriter> RecordingWriter::create(const std::filesystem::path& path,
                                                RecordingOptions options) {
    return recording::guarded(path.string(), [&]() -> Result<RecordingWriter> {
        std::error_code error;
        if (std::filesystem::exists(path, error)) {
            recording::require_spare_recording(path);
            // In place, so that it keeps its links, owner and permissions.
            std::filesystem::resize_file(path, 0, error);
        } else if (!std::ofstream(path, std::ios::app)) {
            // SQLite would tell why its second try, to read, failed.
            error = {errno, std::generic_category()};
        }
        if (error) {
            throw Failure(Code::unavailable, "cannot be written: " + error.message());
        }
        RecordingWriter writer(std::make_unique<Parts>(
            path.string(), Database(path, Database::Access::create), std::move(options)));
        return writer.status().ok() ? Result<RecordingWriter>(std::move(writer)) : writer.status();
    });
}

void RecordingWriter::start(Epoch epoch, const World& world) {
    start_part(epoch, world.tick());
    add_state(world);
}

void RecordingWriter::add(const Frame& frame, Hash hash, const World& world,
                          const AssetStore& store) {
    parts_->attempt([&] {
        if (frame.tick != parts_->last_tick + 1) {
            throw Failure(Code::invalid_argument, "was given frame " + std::to_string(frame.tick) +
                                                      " after tick " +
                                                      std::to_string(parts_->last_tick));
        }
    });
    for (const AssetId& id : assets_named_by(frame)) {
        if (const AssetHandle asset = store.find(id)) {
            add_assets({asset});
        }
    }
    add_frame(hash, encode_frame(frame));
    if (const Tick interval = parts_->options.snapshot_interval_ticks;
        interval != 0 && frame.tick % interval == 0) {
        add_state(world);
    }
}

void RecordingWriter::add_state(const World& world) {
    if (parts_->status.ok() && parts_->snapshot_tick != world.tick()) {
        add_assets(world.assets());
        add_snapshot(world.hash(), world.snapshot(SnapshotAssets::named));
    }
}

void RecordingWriter::start_part(Epoch epoch, Tick tick) {
    Parts& parts = *parts_;
    parts.attempt([&] {
        parts.store_part();
        ++parts.part;
        ++parts.rows;
        parts.epoch = epoch;
        parts.first_tick = parts.last_tick = tick;
        parts.snapshot_tick.reset();
    });
}

void RecordingWriter::add_snapshot(Hash hash, std::string_view snapshot) {
    Parts& parts = *parts_;
    parts.attempt([&] {
        parts.require_part();
        if (snapshot.size() > recording::max_snapshot_bytes) {
            throw Failure(Code::resource_exhausted, "cannot hold a snapshot of over 2 GiB");
        }
        if (std::exchange(parts.snapshot_tick, parts.last_tick) != parts.last_tick) {
            parts.add_row("snapshots", {the_world, parts.part, parts.last_tick, hash,
                                        snapshot.size(), compress(snapshot)});
            parts.commit();
        }
    });
}

void RecordingWriter::add_frame(Hash hash, std::string_view frame) {
    Parts& parts = *parts_;
    parts.attempt([&] {
        parts.require_part();
        parts.add_row("frames", {the_world, parts.part, ++parts.last_tick, hash, frame});
        if (parts.last_tick % ticks_per_commit == 0) {
            parts.commit();
        }
    });
}

void RecordingWriter::add_assets(const AssetHandles& assets) {
    Parts& parts = *parts_;
    parts.attempt([&] {
        for (const AssetHandle& asset : assets) {
            parts.add_asset(info_of(*asset).id, bytes_of(*asset));
        }
    });
}

void RecordingWriter::add_asset(const std::string& bytes) {
    parts_->attempt([&] { parts_->add_asset(asset_id_of(bytes), bytes); });
}

void RecordingWriter::add_desync(const DesyncReport& report, std::string_view transcript) {
    parts_->attempt([&] {
        parts_->add_row("desyncs", {the_world, report.number, encode(report), transcript});
    });
}

Status RecordingWriter::status() const { return parts_->status; }

Status RecordingWriter::finish() {
    Parts& parts = *parts_;
    parts.attempt([&] {
        parts.store_part();
        parts.store_world(false);
        parts.database.run("COMMIT");
        parts.database.run("PRAGMA synchronous = FULL");
        parts.store_world(true);
    });
    parts.finished = true;
    return parts.status;
}

Result<std::string> RecordingWriter::finish_in_memory() {
    if (Status status = finish(); !status.ok()) {
        return status;
    }
    return recording::guarded("",
                              [&]() -> Result<std::string> { return parts_->database.bytes(); });
}

}  // namespace isostep
