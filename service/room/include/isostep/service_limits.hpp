// The bounds on what callers and clients can make a server hold or do. An error names the member.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isostep {

struct ServiceLimits {
    // The server.
    std::size_t max_worlds = 16'384;
    /// One gRPC request, and so a scene or a snapshot that is uploaded.
    std::size_t max_message_bytes = std::size_t{256} << 20U;

    // Each world.
    std::uint64_t max_ticks_per_step = 1'000'000;
    /// Calls that wait for the world's turn, and again steps that wait for one another.
    std::size_t max_waiting_calls = 4096;
    /// Batches that wait for the next frame.
    std::size_t max_queued_batches = 1024;
    /// Of all the batches of one frame but the script's, encoded.
    std::size_t max_queued_bytes = std::size_t{32} << 20U;
    /// Players and spectators together.
    std::size_t max_clients = 2048;
    std::size_t max_watchers = 256;
    /// The latest ticks whose hashes are kept: over an hour at 60 Hz, in 2 MiB.
    std::size_t max_hash_history_ticks = 262'144;
    std::size_t max_desyncs_kept = 1024;
    /// A clock that is later than this moves its schedule instead of catching up.
    std::uint32_t max_lag_ms = 250;

    // Each client.
    /// How far past the open tick an input may be addressed.
    std::uint32_t max_input_lead_ticks = 256;
    /// Messages a second, with five seconds' worth at once. Each tick allows four more.
    std::uint32_t max_requests_per_s = 500;
    /// Snapshots asked for in a minute, and also at once.
    std::uint32_t max_reloads_per_minute = 60;
    /// How long a new stream may take to send its `Join`.
    std::uint32_t max_join_wait_ms = 10'000;

    /// How much of a real-time world's time may pass with no input or hash report for a new tick.
    /// It holds for players, and for spectators once they have reported a hash.
    std::uint32_t max_idle_ms = 30'000;

    // Each client and watcher.
    /// What waits to be sent, beyond twice the size of its largest snapshot or message.
    std::size_t max_backlog_bytes = std::size_t{32} << 20U;
    /// How long it may take nothing while something waits to be sent.
    std::uint32_t max_stall_ms = 10'000;
};

}  // namespace isostep
