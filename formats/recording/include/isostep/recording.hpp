// Reads a recording. It opens whatever simulation version made it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isostep/play_audit.hpp"

namespace isostep {

/// A snapshot, and the frames that follow it with no gap. A reset or a reload starts the next.
struct RecordingPart {
    /// From 1.
    std::uint64_t number = 0;
    Epoch epoch = 0;
    Tick first_tick = 0;
    Tick last_tick = 0;
    /// In order. The first is `first_tick`.
    std::vector<Tick> snapshot_ticks{};

    [[nodiscard]] bool has(Tick tick) const { return tick >= first_tick && tick <= last_tick; }
    /// The last snapshot's up to a tick that it has.
    [[nodiscard]] Tick snapshot_before(Tick tick) const;
};

struct RecordedDesync {
    DesyncReport report{};
    play::Transcript transcript{};
};

struct RecordingInfo {
    std::string world_id{};
    Build build{};
    /// It was finished. If not, its writer is at work or has crashed, and this is its intact start.
    bool whole = false;
    /// Never empty.
    std::vector<RecordingPart> parts{};
    /// Of an evidence file.
    std::optional<RecordedDesync> desync{};
};

struct RecordedTick {
    Hash hash = 0;
    /// Encoded, with the rules' commands. Empty at a part's first tick.
    std::string frame{};
};

/// For one thread at a time. Each failure's field is the file's name.
class Recording {
public:
    /// Reads all of it once, and refuses one that is cut short, altered or no recording.
    static Result<Recording> open(const std::filesystem::path& path);
    /// The same for a file's bytes.
    static Result<Recording> from_bytes(const std::string& name, std::string_view bytes);
    /// Whether the file starts as a SQLite database does, and so is a recording if it is anything.
    static bool looks_like_one(const std::filesystem::path& path);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const RecordingInfo& info() const { return info_; }
    [[nodiscard]] Result<RecordedTick> tick(const RecordingPart& part, Tick tick) const;
    /// At one of the part's `snapshot_ticks`. It only names its assets.
    [[nodiscard]] Result<std::string> snapshot(const RecordingPart& part, Tick tick) const;
    /// Cooks its assets. The store finds them while the handles are held.
    [[nodiscard]] Result<AssetHandles> assets(AssetStore& store) const;

private:
    struct File;
    Recording() = default;
    void read_info();

    std::string name_;
    std::shared_ptr<File> file_;
    RecordingInfo info_;
};

}  // namespace isostep
