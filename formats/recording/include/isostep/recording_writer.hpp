// Writes a recording: snapshots, and the frames and hashes that follow each.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "isostep/desync_report.hpp"
#include "isostep/recorder.hpp"

namespace isostep {

struct RecordingOptions {
    std::string world_id{};
    /// Of whoever computed the hashes.
    Build build = this_build();
    /// Encoded, if there is one. It is there for reference, and a replay does not need it.
    std::string scene{};
    /// `add` keeps a snapshot so often, for seeking. With 0 it keeps none.
    Tick snapshot_interval_ticks = 3600;
};

/// It writes on the caller's thread, and commits every `ticks_per_commit` ticks, so a program that
/// crashes loses no more. After a failure it ignores all, and `status` says why.
class RecordingWriter final : public Recorder {
public:
    static constexpr Tick ticks_per_commit = 64;

    /// Replaces an earlier recording, unless that is evidence or is still being written.
    static Result<RecordingWriter> create(const std::filesystem::path& path,
                                          RecordingOptions options);
    /// For `finish_in_memory`.
    explicit RecordingWriter(RecordingOptions options);

    RecordingWriter(RecordingWriter&& other) noexcept;
    RecordingWriter& operator=(RecordingWriter&& other) = delete;
    /// Finishes first.
    ~RecordingWriter() override;

    void start(Epoch epoch, const World& world) override;
    void add(const Frame& frame, Hash hash, const World& world, const AssetStore& store) override;
    void add_state(const World& world) override;

    // The same from bytes. A snapshot only names its assets.
    void start_part(Epoch epoch, Tick tick);
    /// Of the last tick.
    void add_snapshot(Hash hash, std::string_view snapshot);
    /// Of the tick after the last.
    void add_frame(Hash hash, std::string_view frame);
    /// Each is stored once.
    void add_assets(const AssetHandles& assets);
    /// The same for the bytes of one.
    void add_asset(const std::string& bytes);
    /// Makes it an evidence file. The last tick must be the report's.
    void add_desync(const DesyncReport& report, std::string_view transcript);

    [[nodiscard]] Status status() const;
    /// Marks it whole, and flushes it to the disk. It takes nothing more.
    Status finish();
    /// The same, and returns the file's bytes.
    Result<std::string> finish_in_memory();

private:
    class Parts;
    explicit RecordingWriter(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace isostep
