// A server's stored worlds: one SQLite database with a recording's snapshots, frames and assets for
// each. docs/storage.md has the tables. What else a server keeps is bytes to this layer.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isostep/desync_report.hpp"

namespace isostep {

namespace recording {
class Database;
}

/// Names a stored world. It is never used twice, though a world's id may be.
using WorldNumber = std::uint64_t;
/// The owner of the uploaded assets.
inline constexpr WorldNumber no_world = 0;

/// A reset starts a new part, whose number is the epoch that it starts.
struct StoredPlace {
    WorldNumber world = no_world;
    std::uint64_t part = 0;
    Tick tick = 0;

    /// For what is needed as long as its world is.
    static StoredPlace for_good(WorldNumber world) { return {world, std::uint64_t{1} << 62U}; }
};

struct PackedSnapshot {
    Hash hash = 0;
    std::uint64_t size_bytes = 0;
    std::string compressed{};
    AssetHandles assets{};

    /// This is slow.
    static PackedSnapshot of(const Save& save, Hash hash);
};

/// How one part of a world ended.
struct StoredResult {
    std::uint64_t part = 0;
    std::string json{};
};

struct Retention {
    std::uint64_t max_bytes = 0;
    /// What is older than this goes, in ms since 1970.
    std::uint64_t oldest_ms = 0;
};

/// The one writer of a folder, for one thread at a time. Its changes throw on failure, and are for
/// the work of a transaction.
class DataFolder {
public:
    /// Makes it if need be. Fails while another has it open, in any process.
    static Result<DataFolder> open(const std::filesystem::path& folder);

    /// All of it is on the disk when this succeeds, and otherwise none.
    Status transact(const std::function<void()>& work);
    /// In use. The file keeps freed pages for later rows.
    [[nodiscard]] std::uint64_t size_bytes() const;

    void add_world(WorldNumber world, const std::string& id, const std::string& setup);
    void set_standing(WorldNumber world, const std::string& standing);
    /// The same as `add_assets` for its assets. Batches that were queued up to there are dropped.
    void add_snapshot(const StoredPlace& place, const PackedSnapshot& snapshot,
                      std::uint64_t now_ms);
    void add_frame(const StoredPlace& place, Hash hash, const std::string& frame);
    /// They are kept for as long as that place is.
    void add_assets(const StoredPlace& place, const AssetHandles& assets);
    void remove_upload(const AssetId& id);
    /// A frame with one batch, which waits for that tick.
    void add_queued(const StoredPlace& place, std::uint64_t index, const std::string& frame);
    void set_request(WorldNumber world, std::uint64_t slot, const std::string& outcome);
    /// The world is then only a recording.
    void retire(WorldNumber world, std::uint64_t now_ms);
    /// It takes the place of an earlier one of its part.
    void add_unarchived(WorldNumber world, const StoredResult& result);
    void remove_unarchived(WorldNumber world, const StoredResult& result);
    /// `trim` leaves the history of a spared world, until the folder is closed.
    void set_spared(WorldNumber world, bool is_spared);
    void add_report(const DesyncReport& report, const std::string& evidence);

    // data_retention.cpp
    /// Removes up to about so many rows. Returns whether there may be more to remove.
    bool trim(const Retention& retention, std::uint64_t max_rows);

private:
    DataFolder() = default;

    /// It is let go after the database.
    std::shared_ptr<void> lock_;
    std::shared_ptr<recording::Database> database_;
};

struct StoredWorld {
    WorldNumber number = no_world;
    std::string id{};
    Build build{};
    std::string setup{};
    std::string standing{};
    bool retired = false;
    std::vector<StoredResult> unarchived{};
    /// Why some of the above is missing, if it is.
    Status damage{};
};

/// What a world is rebuilt from.
struct StoredTail {
    struct Sealed {
        Hash hash = 0;
        std::string frame{};
    };

    /// Of the last snapshot.
    StoredPlace place{};
    Hash hash = 0;
    std::string snapshot{};
    std::vector<Sealed> frames{};
    /// Of the ticks just before the snapshot's, oldest first.
    std::vector<Hash> earlier_hashes{};
    AssetHandles assets{};
    /// For the tick after the last.
    std::vector<std::string> queued{};
    std::vector<std::string> requests{};
};

/// Reads what has been committed, and never delays the writer. Each call opens a connection of its
/// own, so any thread may make it. Damage is `data_loss`.
class DataReader {
public:
    explicit DataReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Those that are live or have yet to be archived, oldest first.
    [[nodiscard]] Result<std::vector<StoredWorld>> worlds() const;
    [[nodiscard]] Result<WorldNumber> last_number() const;
    /// The newest with this id, live or not.
    [[nodiscard]] Result<WorldNumber> find(const std::string& id) const;
    [[nodiscard]] Result<StoredTail> tail(WorldNumber world, AssetStore& store,
                                          std::size_t max_hashes) const;
    /// The bytes of a recording of its last `max_recording_bytes` of frames. It ends before any
    /// damage.
    [[nodiscard]] Result<std::string> recording(WorldNumber world) const;
    /// Calls `take` with the bytes of each.
    Status uploads(const std::function<void(std::string)>& take) const;
    /// The latest, oldest first.
    [[nodiscard]] Result<std::vector<DesyncReport>> reports(std::size_t count) const;
    [[nodiscard]] Result<std::string> evidence(std::uint64_t number) const;

    static constexpr std::uint64_t max_recording_bytes = std::uint64_t{512} << 20U;

private:
    template <class Work>
    auto read(const Work& work) const;

    std::filesystem::path folder_;
};

}  // namespace isostep
