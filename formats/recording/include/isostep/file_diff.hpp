// Compares two files, each a recording or a snapshot.
#pragma once

#include <filesystem>
#include <optional>

#include "isostep/sync_test.hpp"

namespace isostep {

struct FileDiff {
    /// How many ticks both have, up to the first that differs.
    std::uint64_t compared_ticks = 0;
    /// The last of those.
    Tick tick = 0;
    std::optional<Divergence> divergence{};
};

/// Finds the first tick of one epoch that both have and on which they differ. A snapshot is a file
/// of one tick, and two are compared whatever their ticks. Fails if the files have no tick in
/// common.
Result<FileDiff> diff_files(const std::filesystem::path& first, const std::filesystem::path& second,
                            const Execution& execution = {});

}  // namespace isostep
