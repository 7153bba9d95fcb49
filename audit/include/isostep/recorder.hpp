// Where a session tells what it has confirmed. isostep/recording.hpp has one that writes a file.
#pragma once

#include "isostep/play_terms.hpp"
#include "isostep/world.hpp"

namespace isostep {

class Recorder {
public:
    virtual ~Recorder() = default;

    /// The world has been created or loaded. The frames that follow go on from it.
    virtual void start(Epoch epoch, const World& world) = 0;
    /// The world has run the frame, which has the rules' commands. `store` has the assets that it
    /// names.
    virtual void add(const Frame& frame, Hash hash, const World& world,
                     const AssetStore& store) = 0;
    /// Keeps the state after the last frame, as when its hash is wrong.
    virtual void add_state(const World& world) = 0;
};

}  // namespace isostep
