// The bounds on what callers and clients can make a server hold or do. An error names the member.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isostep {

struct ServiceLimits {
    // The server.
    std::size_t max_worlds = 16'384;
    /// No world with a clock is made while ticks take more of the workers' time than this.
    std::uint32_t max_load_percent = 60;
    /// Play streams, of all worlds.
    std::size_t max_connections = 16'384;
    /// Calls under way on one connection.
    std::uint32_t max_calls_per_connection = 8192;
    /// Calls a second with one token, and five seconds' worth at once.
    std::uint32_t max_calls_per_s = 50'000;
    /// What gRPC buffers, of all calls.
    std::size_t max_network_bytes = std::size_t{2} << 30U;
    /// One gRPC request, and so a scene or a snapshot that is uploaded.
    std::size_t max_message_bytes = std::size_t{256} << 20U;
    /// The encoded bytes of uploaded assets, those still on their way included.
    std::uint64_t max_kept_asset_bytes = std::uint64_t{4} << 30U;
    std::size_t max_kept_assets = 262'144;
    /// An upload that no world has used for so long is deleted.
    std::uint64_t max_unused_asset_ms = 7 * 86'400'000ULL;
    /// A finished world with a clock is destroyed once no call has named it for so long.
    std::uint64_t max_finished_ms = 86'400'000;
    /// How long each step of moving a world waits for the other server.
    std::uint32_t max_move_ms = 30'000;
    /// The latest reports, of all worlds. They outlast their worlds.
    std::size_t max_desyncs_kept = 4096;
    /// Of those, their evidence and its assets. The oldest evidence goes first.
    std::uint64_t max_evidence_bytes = std::uint64_t{1} << 30U;

    // The data folder.
    /// Beyond either, the oldest goes that no live world needs.
    std::uint64_t max_data_bytes = std::uint64_t{10} << 30U;
    std::uint64_t max_data_age_ms = 7 * 86'400'000ULL;
    /// A disk that is further behind than this counts as failing.
    std::uint32_t max_storage_lag_ms = 2000;
    /// The ticks that a world runs again after a crash. It is snapshotted this often.
    std::uint64_t max_recovery_ticks = 1200;

    // Each call that queries a world. The defaults keep its reply within 4 MiB.
    std::size_t max_queries_per_call = 8192;
    /// Of all its results together, though each may have one.
    std::size_t max_hits_per_call = 32'768;

    // Each world.
    std::uint64_t max_ticks_per_step = 1'000'000;
    /// That its scene and the backend's commands may make.
    std::size_t max_bodies = 4'000'000;
    /// The latest request ids that it remembers.
    std::size_t max_kept_requests = 1024;
    /// Calls that wait for the world's turn, and again steps that wait for one another.
    std::size_t max_waiting_calls = 4096;
    /// Batches that wait for the next frame.
    std::size_t max_queued_batches = 1024;
    /// Of all the batches of one frame but the script's, encoded.
    std::size_t max_queued_bytes = std::size_t{32} << 20U;
    /// Of assets that past frames named, held for replicas that have yet to reach those frames.
    std::uint64_t max_held_asset_bytes = std::uint64_t{1} << 30U;
    /// Players and spectators together. One whose seat is kept or reserved gets in all the same.
    std::size_t max_clients = 2048;
    /// Spectators that ask to be thin. The server works for each on every tick.
    std::size_t max_thin_spectators = 256;
    std::size_t max_watchers = 256;
    /// The latest ticks whose hashes are kept: over an hour at 60 Hz, in 2 MiB.
    std::size_t max_hash_history_ticks = 262'144;
    /// The latest frames, from which a tick can be run again or a recording made.
    std::size_t max_journal_bytes = std::size_t{16} << 20U;
    /// The saves that those re-runs start from, but for the first and the latest two.
    std::size_t max_checkpoint_bytes = std::size_t{256} << 20U;
    /// Desyncs that are examined at once, and in a minute. Others are only recorded.
    std::size_t max_open_audits = 16;
    std::uint32_t max_audits_per_minute = 60;
    /// Desyncs that are recorded in a minute. Others are only counted.
    std::uint32_t max_reports_per_minute = 600;
    /// The ticks that the server runs again for one desync.
    std::uint64_t max_audit_rerun_ticks = 4096;
    /// How long it waits for the replica's answers, in all.
    std::uint32_t max_audit_ms = 60'000;
    /// The latest ticks whose frames are kept for players who resume, and whose results and events
    /// for watchers who do.
    std::size_t max_history_ticks = 4096;
    /// Of each of those two.
    std::size_t max_history_bytes = std::size_t{8} << 20U;
    /// Game messages of the backend that wait for a frame.
    std::size_t max_queued_messages = 4096;
    /// A clock that is later than this moves its schedule instead of catching up.
    std::uint32_t max_lag_ms = 250;

    // Each client.
    /// How far past the open tick an input may be addressed.
    std::uint32_t max_input_lead_ticks = 256;
    /// Messages a second, with five seconds' worth at once. Each tick allows four more.
    std::uint32_t max_requests_per_s = 500;
    /// Snapshots asked for in a minute, and also at once.
    std::uint32_t max_reloads_per_minute = 60;
    /// A replica that allows it becomes a thin client after more desyncs than this, in a minute or
    /// at once.
    std::uint32_t max_desyncs_per_minute = 3;
    /// It also does once its hash reports have been more than `max_behind_ms` old for
    /// `max_behind_for_ms`.
    std::uint32_t max_behind_ms = 2000;
    std::uint32_t max_behind_for_ms = 5000;
    /// What is held back for one delayed spectator.
    std::size_t max_delayed_bytes = std::size_t{256} << 20U;
    /// How long a new stream may take to send its `Join`.
    std::uint32_t max_join_wait_ms = 10'000;

    /// How much of a real-time world's time may pass with no input or hash report for a new tick.
    /// It holds for players, and for spectators once they have reported a hash.
    std::uint32_t max_idle_ms = 30'000;
    /// How long a replica that fetches assets may acknowledge none, as when it cooks a large one.
    /// Meanwhile this stands in for `max_idle_ms` and `max_stall_ms`.
    std::uint32_t max_asset_wait_ms = 120'000;

    // Each client and watcher.
    /// What waits to be sent, beyond twice the size of its largest snapshot or message.
    std::size_t max_backlog_bytes = std::size_t{32} << 20U;
    /// How long it may take nothing while something waits to be sent, or an upload send nothing.
    std::uint32_t max_stall_ms = 10'000;
};

}  // namespace isostep
