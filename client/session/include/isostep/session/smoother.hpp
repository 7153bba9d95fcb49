// Poses for drawing: between those of the last two ticks, with each rollback's jump spread out.
#pragma once

#include <map>
#include <vector>

#include "isostep/play_terms.hpp"

namespace isostep {

class Smoother {
public:
    /// Both are of the awake bodies, in id order. `current` is to be reached a period after
    /// `since`.
    void set_ticks(std::vector<BodyPose> previous, std::vector<BodyPose> current, Time since);
    /// The same for one more tick, whose arrival may be a little early or late.
    void add_tick(std::vector<BodyPose> current, Time now, Duration period);
    /// A body that was thought to be at `thought` was at `truth`. A jump beyond `max_distance`
    /// shows at once.
    void correct(const BodyPose& thought, const BodyPose& truth, double max_distance);
    /// Multiplies what is left of each correction.
    void fade(double share);

    [[nodiscard]] const std::vector<BodyPose>& current() const { return current_; }
    /// `held` is the body's pose at the current tick.
    [[nodiscard]] BodyPose drawn(const BodyPose& held, Time now, Duration period) const;

private:
    struct Correction {
        Position offset{};
        Quat turn{};
    };

    std::vector<BodyPose> previous_;
    std::vector<BodyPose> current_;
    Time since_{};
    std::map<BodyId, Correction> corrections_;
};

/// Null unless `poses`, in id order, has it.
const BodyPose* find_pose(const std::vector<BodyPose>& poses, BodyId id);
inline BodyPose pose_of(const BodyState& body) { return {body.id, body.position, body.rotation}; }
/// Where its velocity takes it.
BodyPose pose_after(const BodyState& body, Duration time);

}  // namespace isostep
