// Which client holds which seat, and what each has sent for the coming ticks.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "isostep/room/output.hpp"

namespace isostep::service {

/// A seat is held by a client here and occupied in the world. The two differ until the next frame,
/// and for good in a world whose snapshot had players. So every join and leave is worked out from
/// the world's own seats, which each `seats` parameter is.
class Seating {
public:
    /// Gives `client` the seat `wanted`, or with 0 the first that nobody holds.
    Result<SeatId> take(ClientId client, SeatId wanted, const std::vector<SeatState>& seats);
    void release(SeatId seat);

    /// Keeps an input until its tick.
    void hold(SeatId seat, Tick tick, Input input);
    /// The clients that have addressed neither `tick` nor a later one.
    [[nodiscard]] std::vector<ClientId> awaited(Tick tick) const;
    /// The clients whose seats no longer exist.
    [[nodiscard]] std::vector<ClientId> unseated(const std::vector<SeatState>& seats) const;
    [[nodiscard]] std::size_t held_count() const { return holders_.size(); }

    /// Moves the leaves, joins and inputs of its tick into `frame`, in seat order. An input of
    /// `overrides` replaces the holder's.
    void fill(Frame& frame, const std::vector<SeatState>& seats,
              const std::map<SeatId, Input>& overrides);
    /// Forgets what belonged to the old timeline.
    void start_epoch();

private:
    struct Holder {
        ClientId client = 0;
        /// No frame has held this client's join yet.
        bool joining = true;
        std::map<Tick, Input> inputs{};
    };

    std::map<SeatId, Holder> holders_;
    /// Released since the last frame.
    std::set<SeatId> released_;
};

/// Whether `seats`, in id order, has the seat `id`.
bool has_seat(const std::vector<SeatState>& seats, SeatId id);

}  // namespace isostep::service
