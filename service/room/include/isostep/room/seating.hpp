// Who holds or has reserved each seat, and what each holder has sent for the coming ticks.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "isostep/match_settings.hpp"
#include "isostep/room/output.hpp"
#include "isostep/room/standing.hpp"

namespace isostep::service {

/// A seat is held here and occupied in the world. The two differ until the next frame, and for good
/// in a world whose snapshot had players. So every change is worked out from the world's own seats,
/// which each `seats` parameter is.
class Seating {
public:
    struct Taken {
        SeatId seat = 0;
        /// The client whose connection this one takes over, or 0.
        ClientId replaced = 0;
        /// The seat was kept for it.
        bool resumed = false;
    };

    /// How the ticks of `fill` treat a player who is missing.
    struct Patience {
        /// Absent for a tick that the backend steps, where a missing input is just neutral.
        std::optional<std::uint64_t> repeat_ticks;
        std::uint64_t grace_ticks;
    };

    /// Gives `client` the seat that the join asks for, or the one that its token holds.
    Result<Taken> take(ClientId client, const play::Join& join,
                       const std::vector<SeatState>& seats);
    /// Whether the join is for a seat that is kept or reserved for it.
    [[nodiscard]] bool expects(const play::Join& join, const std::vector<SeatState>& seats) const;
    /// Also one that is occupied without being held.
    void release(SeatId seat);
    /// Keeps the seat for its player if that has a token, and else releases it.
    void drop(SeatId seat);

    /// Takes effect here at once, and in the world with the next frame.
    void assign(const SeatAssignment& assignment);
    /// The seat that is reserved for the player or that it holds, or else the first that is neither
    /// held nor reserved.
    [[nodiscard]] Result<SeatId> find_seat(const std::string& player_id,
                                           const std::vector<SeatState>& seats) const;

    /// Keeps an input until its tick.
    void hold(SeatId seat, Tick tick, Input input);
    void count_rejected_input(SeatId seat) { ++holders_.at(seat).rejected_inputs; }
    void mark_ready(SeatId seat) { holders_.at(seat).ready = true; }

    /// 0 unless a player is connected to it.
    [[nodiscard]] ClientId client_in(SeatId seat) const;
    /// Without what only the room knows of its client.
    [[nodiscard]] SeatInfo info(const SeatState& seat) const;
    /// Whether each reserved seat has a player who is ready or, if none is reserved, each seat.
    [[nodiscard]] bool all_ready(const std::vector<SeatState>& seats) const;
    /// The clients that have addressed neither `tick` nor a later one.
    [[nodiscard]] std::vector<ClientId> awaited(Tick tick) const;
    /// The seats that are held and no longer exist.
    [[nodiscard]] std::vector<SeatId> vanished(const std::vector<SeatState>& seats) const;

    /// Moves all that concerns seats into `frame`, in seat order. An input of `overrides` replaces
    /// the holder's.
    void fill(Frame& frame, const std::vector<SeatState>& seats,
              const std::map<SeatId, Input>& overrides, const Patience& patience);
    /// Forgets what belonged to the old timeline, whose seats these are.
    void start_epoch(const std::vector<SeatState>& old_seats);

    void describe(Standing& standing) const;
    /// Every holder is dropped.
    void come_back(const Standing& standing);

private:
    struct Holder {
        /// 0 while it is dropped.
        ClientId client = 0;
        std::string token{};
        std::string player_id{};
        /// No frame has held its join yet.
        bool joining = true;
        bool ready = false;
        std::uint64_t dropped_ticks = 0;
        std::map<Tick, Input> inputs{};
        /// The last that entered a frame, and how many ticks have lacked one since.
        std::optional<Input> last_input{};
        std::uint64_t ticks_without = 0;
        std::uint64_t missing_inputs = 0;
        std::uint64_t rejected_inputs = 0;
    };

    [[nodiscard]] SeatAssignment assignment_of(const SeatState& seat) const;
    Taken reconnect(SeatId seat, ClientId client, const std::string& token);
    void fill_presence(Frame& frame, const SeatState& seat, Holder* holder);
    static std::optional<SeatInput> next_input(SeatId seat, Holder& holder, Tick tick,
                                               const Patience& patience);

    std::map<SeatId, Holder> holders_;
    // Since the last frame.
    std::set<SeatId> released_;
    std::map<SeatId, SeatAssignment> assigned_;
};

/// Null unless `seats`, in id order, has the seat `id`.
const SeatState* find_seat(const std::vector<SeatState>& seats, SeatId id);
Status no_such_seat(SeatId id);

}  // namespace isostep::service
