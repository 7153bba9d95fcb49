// The reports of every world's desyncs, with their evidence. They outlast their worlds, so that a
// fault that only some devices have shows across matches.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "isostep/room/audit_desk.hpp"

namespace isostep::service {

/// These are called under the registry's lock, and must not block.
class DesyncWatcher {
public:
    virtual ~DesyncWatcher() = default;

    /// A report that is whole. A failure ends the watch.
    virtual Status observe(const DesyncReport& report) = 0;
    /// The last call.
    virtual void close(const Status& status) = 0;
};

/// Any thread may call any function.
class DesyncRegistry {
public:
    struct Entry {
        DesyncReport report{};
        /// Null if it has none in memory.
        std::shared_ptr<const Evidence> evidence{};
    };
    struct Page {
        std::vector<DesyncReport> reports{};
        /// Of the next report, or 0 if there is none.
        std::uint64_t next_number = 0;
        /// Of all pages.
        std::size_t total = 0;
    };

    explicit DesyncRegistry(const ServiceLimits& limits) : limits_(limits) {}

    /// Gives a report the next number and the time, and returns that number.
    std::uint64_t add(DesyncReport report);
    /// One from before a restart, whose evidence is in the data folder. They come oldest first.
    void restore(DesyncReport report);
    /// Replaces the report of that number, unless it has been forgotten.
    void complete(std::uint64_t number, Entry entry);

    [[nodiscard]] Result<Entry> find(std::uint64_t number) const;
    /// Of one world id or, if that is empty, of all. A page ends early at about 2 MiB.
    [[nodiscard]] Page list(const std::string& world_id, std::uint64_t first_number,
                            std::size_t count) const;

    void watch(const std::shared_ptr<DesyncWatcher>& watcher);
    void unwatch(const DesyncWatcher* watcher);
    /// Ends every watch, and each later one at once.
    void close(const Status& status);

private:
    struct Kept : Entry {
        std::size_t report_bytes = 0;
    };

    void count(Kept& kept);
    void drop_evidence(Kept& kept);
    [[nodiscard]] std::uint64_t oldest_of_noisiest_world() const;
    void trim();

    const ServiceLimits& limits_;
    mutable std::mutex mutex_;
    std::map<std::uint64_t, Kept> kept_;
    std::uint64_t last_number_ = 0;
    /// How often the evidence holds each, which counts once.
    std::map<const Asset*, std::size_t> asset_uses_;
    std::uint64_t bytes_ = 0;
    std::vector<std::shared_ptr<DesyncWatcher>> watchers_;
    Status closed_;
};

}  // namespace isostep::service
