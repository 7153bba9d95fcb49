// Turns what happens in one world into writes for the storage and files for the archive. It does
// nothing for either that the world lacks.
#pragma once

#include <atomic>

#include "isostep/host/audience.hpp"
#include "isostep/host/facilities.hpp"
#include "isostep/host/stored_world.hpp"

namespace isostep::service {

/// What only the host knows of a world.
struct WorldMarks {
    /// Its clock is paused only for as long as the disk is failing, or a move lasts.
    bool stalled = false;
    bool abandoned = false;
    Move move{};
};

/// For the world's turn, with the room to itself, unless a function says otherwise.
class Scribe {
public:
    Scribe(const Facilities& facilities, std::string world_id, const WorldPast& past,
           const Room& room);

    /// For any thread.
    [[nodiscard]] WorldNumber number() const { return number_; }

    /// Starts a record, in place of any that it had. The next `note` posts it.
    void begin(Room& room);
    /// Posts all that has changed. `tick` is null unless one has just been sealed.
    void note(Room& room, const TickRecord* tick, const WorldMarks& marks, RequestLog& requests);
    /// For a world that came back held or set aside: its history stays, and is archived.
    void keep_dormant(const WorldSummary& world);
    /// A record that has been dormant is used again.
    void wake(Room& room);

    // Each is the end of its notes, though a world that has failed may still be destroyed.
    void stopped(Room& room);
    void failed(Room& room, const std::string& failure);
    void destroyed(Room& room);

    void file_desync(const DesyncRegistry::Entry& entry);

private:
    [[nodiscard]] StoredPlace place(Tick tick) const { return {number_, part_, tick}; }
    void add(Storage::Write write, std::size_t bytes = 0);
    void post();
    void add_snapshot(Room& room);
    void pack_aside(Room& room);
    void add_tick(const TickRecord& tick);
    void add_queued(const Room& room);
    void add_standing();
    void archive(Room& room, const char* ending);

    const Facilities& facilities_;
    const std::string world_id_;
    const std::string request_id_;
    std::atomic<WorldNumber> number_;
    bool dormant_;
    bool is_upgraded_;
    /// Its record is new, so it has none of the earlier ones.
    bool lacks_requests_ = false;
    std::uint64_t part_;
    StoredStanding standing_;
    /// As last posted.
    std::string encoded_standing_;
    /// How many of the room's waiting batches have been posted.
    std::size_t queued_;
    std::uint64_t ticks_since_snapshot_;
    /// Shared with the job that packs a snapshot, while there is one.
    std::shared_ptr<std::atomic<bool>> packing_ = std::make_shared<std::atomic<bool>>(false);
    /// The last that the archive was given.
    std::optional<Moment> archived_;
    std::vector<Storage::Write> writes_;
    std::size_t bytes_ = 0;
};

/// Gives the archive a stored world's recording and its result, and then notes that it has them.
void archive_stored(Archive& archive, Storage& storage, const std::string& world_id,
                    WorldNumber number, const StoredResult& result);

}  // namespace isostep::service
