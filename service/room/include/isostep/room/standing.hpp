// What a room holds beside its world and its queued batches, and needs back after a restart. A data
// folder stores it, so its field numbers are fixed.
#pragma once

#include <string>
#include <vector>

#include "isostep/frame.hpp"

namespace isostep::service {

struct KeptSeat {
    SeatId seat_id = 0;
    std::string resume_token{};
    std::string player_id{};
    bool ready = false;
    /// Of its last game message that a frame has held.
    std::uint64_t message_sequence = 0;

    static constexpr auto fields() {
        using R = KeptSeat;
        return FieldList{field(1, "seat_id", &R::seat_id),
                         field(2, "resume_token", &R::resume_token, {.binary = true}),
                         field(3, "player_id", &R::player_id), field(4, "ready", &R::ready),
                         field(5, "message_sequence", &R::message_sequence)};
    }
};

struct Standing {
    bool paused = false;
    bool awaits_players = false;
    std::vector<KeptSeat> seats{};
    // For the next frame.
    std::vector<SeatId> released{};
    std::vector<SeatAssignment> assignments{};
    /// The backend's.
    std::vector<GameMessage> messages{};

    static constexpr auto fields() {
        using R = Standing;
        return FieldList{field(1, "paused", &R::paused),
                         field(2, "awaits_players", &R::awaits_players),
                         field(3, "seats", &R::seats),
                         field(4, "released", &R::released),
                         field(5, "assignments", &R::assignments),
                         field(6, "messages", &R::messages)};
    }
};

}  // namespace isostep::service
