// What a host lends its worlds. All of it must outlive them.
#pragma once

#include "isostep/host/archive.hpp"
#include "isostep/host/desync_registry.hpp"
#include "isostep/host/event_loop.hpp"
#include "isostep/host/meters.hpp"
#include "isostep/host/scheduler.hpp"
#include "isostep/host/storage.hpp"

namespace isostep::service {

/// Numbers follow the time of day, so that none comes again once retention has forgotten it.
class WorldNumbers {
public:
    void go_on_from(WorldNumber last) { last_ = last; }

    WorldNumber next() {
        const std::lock_guard lock(mutex_);
        return last_ = std::max(last_ + 1, unix_time_ms() * 1000);
    }

private:
    std::mutex mutex_;
    WorldNumber last_ = no_world;
};

struct Facilities {
    Scheduler& scheduler;
    EventLoop& loop;
    AssetStore& assets;
    const ServiceLimits& limits;
    const Warn& warn;
    DesyncRegistry& desyncs;
    /// For running ticks again, on the lane of the audits.
    Execution audit_execution;
    Meters& meters;
    WorldNumbers& numbers;
    // Each is null if the server has none, or the world is ephemeral.
    Storage* storage;
    Archive* archive;
};

}  // namespace isostep::service
