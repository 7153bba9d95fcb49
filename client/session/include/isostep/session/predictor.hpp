// A second world that runs ahead of the confirmed one, on the player's own inputs and the guess
// that everyone else keeps theirs. It goes back only when a frame shows that a guess was wrong.
#pragma once

#include <deque>
#include <map>

#include "isostep/session/event_ledger.hpp"
#include "isostep/session/smoother.hpp"
#include "isostep/session_options.hpp"
#include "isostep/world.hpp"

namespace isostep {

class Predictor {
public:
    /// `world` is new, and has the session's execution.
    Predictor(PredictionOptions options, World world, EventFilter events,
              const play::Joined& joined);

    /// The confirmed world was replaced. On the same timeline, the predicted events may still
    /// happen.
    void restart(bool new_timeline);
    /// The own inputs that it went by have changed.
    void doubt() { wrong_ = true; }
    /// Cancels all that is predicted, and returns the last news.
    std::vector<TrackedEvent> give_up();
    /// The confirmed world has taken this frame.
    void confirm(const event::Ticked& ticked);

    /// Works out the delay for inputs that are usually `lead_ticks` ahead of the last frame.
    /// Returns the event that says so, if that has changed.
    std::optional<event::PredictionLimited> fit_delay(std::uint32_t lead_ticks);
    /// The tick to predict, when the last input is for `input_tick`.
    [[nodiscard]] Tick target(Tick confirmed_tick, Tick input_tick) const;
    [[nodiscard]] bool is_wrong() const { return wrong_; }
    [[nodiscard]] bool has_news() const { return ledger_.has_news(); }

    /// Brings the predicted world to `target`, going back at most once. That tick begins to show at
    /// `since`.
    event::Predicted run(World& confirmed, Tick target, const std::map<Tick, Input>& own_inputs,
                         Smoother& smoother, Time since);

    /// Since the last restart.
    [[nodiscard]] bool has_run() const { return !restarted_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] std::uint32_t input_delay_ticks() const {
        return joined_delay_ticks_ + added_delay_ticks_;
    }

private:
    /// Those that are not neutral, in seat order.
    using Guess = std::vector<SeatInput>;

    [[nodiscard]] std::uint32_t window_ticks() const;
    [[nodiscard]] Guess guess(const World& confirmed,
                              const std::map<Tick, Input>& own_inputs) const;
    bool step(const World& confirmed, const std::map<Tick, Input>& own_inputs);
    void go_back(World& confirmed);
    void correct(const World& confirmed, Smoother& smoother) const;
    void note_cost(Duration time, std::uint32_t ticks);

    PredictionOptions options_;
    EventFilter events_;
    SeatId seat_;
    std::uint32_t joined_delay_ticks_;
    std::uint32_t added_delay_ticks_ = 0;

    World world_;
    Save save_;
    /// For each tick from the one after the confirmed to the predicted, unless it is `wrong_`.
    std::deque<Guess> guesses_;
    bool wrong_ = true;
    /// The world has refused a guess since the last frame.
    bool failed_ = false;
    /// What is drawn is of another timeline, or of none.
    bool restarted_ = true;
    EventLedger ledger_;
    /// Of one tick. 0 until it is measured.
    double cost_s_ = 0;
};

}  // namespace isostep
