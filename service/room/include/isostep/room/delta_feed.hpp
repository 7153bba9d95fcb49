// Works out one thin client's deltas.
//
// Each body has its own base: the last of its values that the client is known to hold. So a budget
// may leave any body out of any delta, a lost delta needs no repair, and a body that the client has
// as it is costs nothing.
#pragma once

#include <deque>
#include <set>

#include "isostep/room/state_table.hpp"

namespace isostep::service {

class DeltaFeed {
public:
    /// Where the client looks in one tick.
    struct Area {
        std::optional<Position> center{};
        /// 0 for no bound.
        double radius = 0;
        /// Always in view, and first in line.
        BodyId own_body = 0;
    };

    /// Whether the next delta is a full state.
    [[nodiscard]] bool is_new() const { return is_new_; }
    /// Whether the client is known to have every body as it is.
    [[nodiscard]] bool is_settled() const { return !is_new_ && pending_.empty(); }
    /// Whether the client was last sent the body as being in view.
    [[nodiscard]] bool shows(BodyId id) const;

    /// The bodies for the delta of `tick`, in at most `max_bytes`, or one body if that is above 0
    /// and none fits. Call it once for each update of the table. The last repeats all that is
    /// unacknowledged.
    std::vector<play::BodyDelta> next(const StateTable& table, const Area& area, Tick tick,
                                      std::size_t max_bytes, bool is_last);
    void acknowledge(Tick tick);

private:
    struct Value {
        play::RoundedBody rounded{};
        std::uint64_t name_number = 0;

        bool operator==(const Value& other) const = default;
    };
    /// What the client has of one body.
    struct Known {
        Value acknowledged{};
        std::optional<Tick> acknowledged_at{};
        Value sent{};
        /// The first and the last delta that carried `sent`.
        std::optional<Tick> first_sent_at{};
        Tick last_sent_at = 0;
        /// Grows for as long as it is left out.
        double urgency = 0;
    };
    struct Sent {
        Tick tick;
        std::vector<std::pair<BodyId, Value>> values{};
    };
    struct Candidate {
        BodyId id;
        double urgency;
        /// Null if it is gone or out of view.
        const StateTable::Row* row;
    };

    void note_changes(const StateTable& table, const Area& area, Tick tick);
    [[nodiscard]] bool is_in_view(BodyId id, const StateTable::Row& row, const Area& area) const;
    std::vector<Candidate> find_candidates(const StateTable& table, const Area& area,
                                           Tick repeat_until);
    [[nodiscard]] play::BodyDelta delta_of(const Candidate& candidate, Tick tick) const;

    bool is_new_ = true;
    /// When every body was last looked at.
    Area surveyed_;
    Tick surveyed_at_ = 0;
    std::unordered_map<BodyId, Known> known_;
    /// Those that the client may not have as they are.
    std::set<BodyId> pending_;
    /// Those that may yet be acknowledged, oldest first.
    std::deque<Sent> unacknowledged_;
};

}  // namespace isostep::service
