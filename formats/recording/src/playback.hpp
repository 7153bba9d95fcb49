// What replaying a recording and reproducing its desync share.
#pragma once

#include <optional>

#include "isostep/recording.hpp"

namespace isostep::recording {

class Playback {
public:
    Playback(const Recording& recording, const Execution& execution);

    /// Checks the version, and cooks the assets.
    Status prepare();
    /// At one of the part's snapshots.
    [[nodiscard]] Result<World> load(const RecordingPart& part, Tick tick) const;
    /// With the rules' commands, and the hash that it led to.
    [[nodiscard]] Result<std::pair<Frame, Hash>> frame(const RecordingPart& part, Tick tick) const;
    [[nodiscard]] const Execution& execution() const { return execution_; }
    /// Puts the file's name and the tick before a failure.
    [[nodiscard]] Status at(Tick tick, const Status& failure) const;

private:
    const Recording& recording_;
    AssetStore own_store_;
    Execution execution_;
    AssetHandles assets_;
};

}  // namespace isostep::recording
