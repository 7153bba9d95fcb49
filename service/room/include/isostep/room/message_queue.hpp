// Game messages on their way into a frame. Each enters exactly one, in its sender's order.
#pragma once

#include <deque>
#include <map>

#include "isostep/play_messages.hpp"
#include "isostep/room/standing.hpp"
#include "isostep/service_limits.hpp"

namespace isostep::service {

class MessageQueue {
public:
    explicit MessageQueue(const ServiceLimits& limits)
        : max_from_backend_(limits.max_queued_messages) {}

    /// A seat's numbers run on from player to player, so none can take another's for its own.
    [[nodiscard]] std::uint64_t last_sequence(SeatId seat) const;
    /// Ignores a repeat. Fails for a number that skips one, or if too many of the seat's wait.
    Status push(SeatId seat, const play::NumberedMessage& message);
    /// Returns how many full frames go before its own.
    Result<std::uint64_t> push_from_backend(std::string data);
    /// For a seat that changes hands, whose next player is not to answer for the last one's.
    void discard(SeatId seat);
    /// For a seat that no longer exists. Its messages stay.
    void forget(SeatId seat);

    /// Moves as many as fit into `frame`. Returns the last sequence of each seat among them.
    std::map<SeatId, std::uint64_t> fill(Frame& frame);

    /// Once it has its seats.
    void describe(Standing& standing) const;
    void come_back(const Standing& standing);

private:
    struct Sender {
        std::uint64_t last_sequence = 0;
        std::size_t waiting = 0;
        /// A crash may have lost frames with messages that its player has let go of.
        bool may_skip = false;
    };

    std::size_t max_from_backend_;
    std::deque<std::pair<GameMessage, std::uint64_t>> waiting_;
    /// The backend is 0.
    std::map<SeatId, Sender> senders_;
};

}  // namespace isostep::service
