// A replica's part in an audit: what it keeps of its latest ticks, the experiments that it makes
// when its hash is wrong, and its answers to the server.
#pragma once

#include <optional>
#include <vector>

#include "isostep/play_audit.hpp"

namespace isostep::audit {

/// A replica's states on both sides of the first tick that differs.
class Witness {
public:
    Witness(play::Testimony testimony, std::optional<Inventory> before, Inventory after)
        : testimony_(std::move(testimony)), before_(std::move(before)), after_(std::move(after)) {}

    [[nodiscard]] const play::Testimony& testimony() const { return testimony_; }
    /// Fails for a question that no server would ask.
    [[nodiscard]] Result<play::AuditAnswer> answer(const play::AuditQuestion& question) const;

private:
    play::Testimony testimony_;
    std::optional<Inventory> before_;
    Inventory after_;
};

/// The ticks that a replica has run since its hash last agreed, and a save from before them.
class Trail {
public:
    struct Step {
        /// With the commands that its own rules gave, if they ran.
        Frame frame;
        Hash server_hash = 0;
        bool ran_rules = false;
        /// Those that the frame names, so that the store still has them for a re-run.
        AssetHandles assets{};
    };

    /// Call just before `world` advances, so that the save has any change made since the last tick.
    void before_tick(World& world);
    void after_tick(Step step) { steps_.push_back(std::move(step)); }
    /// The world's hash is the server's, or it has been loaded.
    void clear() { steps_.clear(); }

    /// `world` has the wrong `hash`, or has failed. Runs the ticks again, to find the first that
    /// differs and whether it does so every time.
    [[nodiscard]] Witness examine(const World& world, const Execution& execution,
                                  play::Testimony testimony) const;

private:
    Save start_;
    std::vector<Step> steps_;
};

}  // namespace isostep::audit
