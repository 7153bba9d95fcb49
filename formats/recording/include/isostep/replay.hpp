// Runs a recording again, and checks every hash.
#pragma once

#include <functional>
#include <optional>

#include "isostep/recording.hpp"
#include "isostep/sync_test.hpp"

namespace isostep {

struct ReplayOptions {
    /// Given the recording's rules, it runs them. Otherwise it does what they did.
    Execution execution{};
    /// It seeks to the last snapshot up to `from`, and stops after `to`.
    std::optional<Tick> from{};
    std::optional<Tick> to{};
    /// The number of the one part to play. All if absent.
    std::optional<std::uint64_t> part{};
    /// After each tick that agreed, with how many have been run and are to be.
    std::function<void(const World& world, std::uint64_t done, std::uint64_t total)> on_tick{};
};

struct Replayed {
    /// At the last tick that was run. It does not depend on the options' store or threads.
    Save state{};
    Hash hash = 0;
    std::uint64_t ticks = 0;
    bool ran_rules = false;
    /// The recording's values are the first.
    std::optional<Divergence> divergence{};
};

/// Stops at the first hash that differs. Fails with `failed_precondition` for a recording of
/// another simulation version, which no build of this one can verify.
Result<Replayed> replay(const Recording& recording, const ReplayOptions& options = {});

/// What this machine makes of an evidence file.
struct Reproduction {
    /// Of its own run of the tick.
    Hash hash = 0;
    /// Where that first differs from the server's run, if it does.
    std::string phase{};
    /// Drawn anew from its own run and from what the replica said. Absent unless it has the
    /// server's hash.
    std::optional<Diagnosis> diagnosis{};
};

Result<Reproduction> reproduce(const Recording& evidence, const Execution& execution = {});

}  // namespace isostep
