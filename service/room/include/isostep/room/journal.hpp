// A world's frames and a few saves, from which any of its recent ticks can be had again.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "isostep/room/snapshot_feed.hpp"
#include "isostep/service_limits.hpp"

namespace isostep::service {

/// The ticks from one checkpoint to the next.
struct JournalPage {
    Tick first_tick = 0;
    /// Encoded with the rules' commands, end to end.
    std::string frames{};
    std::vector<std::size_t> ends{};
    std::vector<Hash> hashes{};

    [[nodiscard]] std::size_t size_bytes() const;
};

/// A part of a journal, to be read on any thread.
struct Stretch {
    /// In order. The first is at the first tick.
    std::vector<Capture> checkpoints{};
    std::vector<std::shared_ptr<const JournalPage>> pages{};
    Tick last_tick = 0;

    [[nodiscard]] Epoch epoch() const { return checkpoints.front().epoch; }
    [[nodiscard]] Tick first_tick() const { return checkpoints.front().tick; }
    /// Of a tick after the first.
    [[nodiscard]] std::string_view frame(Tick tick) const;
    [[nodiscard]] Hash hash(Tick tick) const;
    /// Runs the frames from the last checkpoint up to `tick`. It checks no hash. Fails if an asset
    /// that they name has gone since.
    [[nodiscard]] Result<World> world_at(Tick tick, const Execution& execution,
                                         const std::atomic<bool>* cancelled = nullptr) const;
};

/// Checkpoints thin out with age: there is about one for each doubling. So a re-run is never much
/// longer than its tick is old.
class Journal {
public:
    static constexpr std::size_t page_ticks = 32;

    explicit Journal(const ServiceLimits& limits)
        : max_bytes_(limits.max_journal_bytes),
          max_checkpoint_bytes_(limits.max_checkpoint_bytes) {}

    /// Forgets all that came before.
    void start(Capture first);
    /// Of the tick after the last. If it returns true, call `turn_page`.
    [[nodiscard]] bool append(std::string_view frame, Hash hash);
    /// `capture` is of the last tick.
    void turn_page(Capture capture);

    [[nodiscard]] Tick first_tick() const { return checkpoints_.front().capture.tick; }
    [[nodiscard]] Tick last_tick() const { return open_.first_tick + open_.hashes.size() - 1; }
    /// Fails with the range that is held.
    [[nodiscard]] Status check_held(Tick tick) const;
    /// From the last checkpoint up to `first`. Both must be held.
    [[nodiscard]] Stretch stretch(Tick first, Tick last) const;

private:
    struct Checkpoint {
        /// How many pages came before it.
        std::uint64_t number;
        Capture capture;
    };

    [[nodiscard]] bool is_over_limit() const;

    std::size_t max_bytes_;
    std::size_t max_checkpoint_bytes_;
    std::deque<Checkpoint> checkpoints_;
    std::deque<std::shared_ptr<const JournalPage>> pages_;
    std::size_t page_bytes_ = 0;
    JournalPage open_;
};

}  // namespace isostep::service
