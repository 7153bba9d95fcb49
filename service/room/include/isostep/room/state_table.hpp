// A world's bodies as deltas see them. All its thin clients share one.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "isostep/room/output.hpp"
#include "isostep/world.hpp"

namespace isostep::service {

class StateTable {
public:
    struct Row {
        play::RoundedBody rounded{};
        /// Changes when the body is renamed.
        std::uint64_t name_number = 0;
        std::string name{};
        Position position{};
        bool is_static = false;
    };

    /// Brings it to the world's last tick. If it held the tick before, and no command has changed a
    /// body since, it looks only at those that are or were awake.
    void update(const World& world, Moment moment, bool edited);

    [[nodiscard]] const std::unordered_map<BodyId, Row>& rows() const { return rows_; }
    /// The bodies that the last update added, changed or removed.
    [[nodiscard]] const std::vector<BodyId>& changed() const { return changed_; }
    [[nodiscard]] float length_scale() const { return length_scale_; }

private:
    void put(const BodyState& body);
    void put_all(const World& world);

    std::unordered_map<BodyId, Row> rows_;
    std::vector<BodyId> changed_;
    std::vector<BodyId> awake_;
    Moment moment_{};
    float length_scale_ = 1;
    std::uint64_t last_name_number_ = 0;
};

/// Whether a tick may have changed a body that did not move in its step.
bool edits_bodies(const Frame& frame, const std::vector<Event>& events);

}  // namespace isostep::service
