// A recording's rows have checksums, which few changes to the file get past. So an input that is no
// SQLite file lists rows instead, and the writer makes a sound file of them.
#include "fuzz/targets.hpp"
#include "isostep/recording_writer.hpp"
#include "isostep/replay.hpp"
#include "isostep/wire.hpp"
#include "support/scratch_folder.hpp"

namespace isostep::fuzz {
namespace {

struct Rows {
    Tick first_tick = 0;
    /// The snapshot's, and then each frame's.
    std::vector<Hash> hashes{};
    std::string snapshot{};
    std::vector<std::string> frames{};
    std::vector<std::string> assets{};
    std::optional<DesyncReport> report{};
    std::string transcript{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "first_tick", &Rows::first_tick), field(2, "hashes", &Rows::hashes),
            field(3, "snapshot", &Rows::snapshot),     field(4, "frames", &Rows::frames),
            field(5, "assets", &Rows::assets),         field(6, "report", &Rows::report),
            field(7, "transcript", &Rows::transcript)};
    }
};

/// Empty if the writer refuses them.
std::string file_of(Rows rows) {
    rows.hashes.resize(1 + rows.frames.size());
    RecordingWriter writer({.world_id = "world"});
    writer.start_part(1, rows.first_tick);
    writer.add_snapshot(rows.hashes[0], rows.snapshot);
    for (std::size_t i = 0; i < rows.frames.size(); ++i) {
        writer.add_frame(rows.hashes[1 + i], rows.frames[i]);
    }
    for (const std::string& asset : rows.assets) {
        writer.add_asset(asset);
    }
    if (rows.report) {
        writer.add_desync(*rows.report, rows.transcript);
    }
    Result<std::string> file = writer.finish_in_memory();
    return file.ok() ? *std::move(file) : "";
}

std::vector<std::string> seeds() {
    World world = *World::create(small_scenes().at(2));
    Rows rows{.hashes = {world.hash()}, .snapshot = world.snapshot(SnapshotAssets::named)};
    for (const AssetHandle& asset : world.assets()) {
        rows.assets.emplace_back(bytes_of(*asset));
    }
    while (world.tick() < 2) {
        world.step();
        rows.frames.push_back(encode_frame({.tick = world.tick()}));
        rows.hashes.push_back(world.hash());
    }
    Rows evidence = rows;
    evidence.report = DesyncReport{.epoch = 1, .tick = 2, .last_agreed_tick = 1};
    evidence.transcript = play::encode(play::Transcript{});
    return {wire::encode(rows), wire::encode(evidence), file_of(evidence)};
}

bool run(std::string_view bytes) {
    std::string file(bytes);
    if (!bytes.starts_with("SQLite")) {
        const Result<Rows> rows = wire::decode<Rows>(bytes);
        if (!rows.ok()) {
            return false;
        }
        file = file_of(*rows);
    }
    const ScratchFolder folder;
    const Result<Recording> recording = Recording::open(folder.write("recording.db", file));
    if (!recording.ok()) {
        return false;
    }
    static_cast<void>(reproduce(*recording));
    const Result<Replayed> replayed = replay(*recording);
    return replayed.ok() && !replayed->divergence;
}

}  // namespace

Target recording_target() { return {"recording", seeds, run}; }

}  // namespace isostep::fuzz
