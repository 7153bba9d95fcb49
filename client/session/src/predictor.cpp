#include "isostep/session/predictor.hpp"

#include <algorithm>
#include <utility>

namespace isostep {
namespace {

/// How far a re-run may move an event that stays the same one.
constexpr std::uint32_t event_tolerance_ms = 100;

bool has_only_inputs(const Frame& frame) {
    const bool no_rule_commands =
        !frame.rule_commands ||
        (frame.rule_commands->before_step.empty() && frame.rule_commands->after_step.empty());
    return frame.leaves.empty() && frame.joins.empty() && frame.batches.empty() &&
           frame.assignments.empty() && frame.drops.empty() && frame.resumes.empty() &&
           frame.messages.empty() && no_rule_commands;
}

bool bears_out(const Frame& frame, const std::vector<SeatInput>& guess) {
    auto guessed = guess.begin();
    for (const SeatInput& each : frame.inputs) {
        if (each.input == Input{}) {
            continue;
        }
        if (guessed == guess.end() || guessed->seat_id != each.seat_id ||
            guessed->input != each.input) {
            return false;
        }
        ++guessed;
    }
    return guessed == guess.end() && has_only_inputs(frame);
}

}  // namespace

Predictor::Predictor(PredictionOptions options, World world, EventFilter events,
                     const play::Joined& joined)
    : options_(std::move(options)),
      events_(events),
      seat_(joined.seat_id),
      joined_delay_ticks_(joined.input_delay_ticks),
      world_(std::move(world)),
      ledger_(Tick{event_tolerance_ms} * joined.tick_rate / 1000) {}

void Predictor::restart(bool new_timeline) {
    wrong_ = restarted_ = true;
    failed_ = false;
    if (new_timeline) {
        ledger_.cancel_all();
    }
}

std::vector<TrackedEvent> Predictor::give_up() {
    restart(true);
    return ledger_.take_news();
}

void Predictor::confirm(const event::Ticked& ticked) {
    failed_ = false;
    wrong_ = wrong_ || guesses_.empty() || !bears_out(ticked.frame, guesses_.front());
    if (!wrong_) {
        guesses_.pop_front();
    }
    for (const Event& event : ticked.events) {
        ledger_.confirm(ticked.tick, event);
    }
    for (const GameEvent& event : ticked.game_events) {
        ledger_.confirm(ticked.tick, event);
    }
    ledger_.pass(ticked.tick);
}

std::uint32_t Predictor::window_ticks() const {
    const double budget_s = std::chrono::duration<double>(options_.budget).count();
    const double affordable = cost_s_ > 0 ? budget_s / cost_s_ : options_.max_ticks;
    return static_cast<std::uint32_t>(std::clamp<double>(affordable, 1, options_.max_ticks));
}

// It comes down only by two ticks or to none, or noise in either figure would make it flutter.
std::optional<event::PredictionLimited> Predictor::fit_delay(std::uint32_t lead_ticks) {
    const std::uint32_t window = window_ticks();
    const std::uint32_t covered = joined_delay_ticks_ + window;
    const std::uint32_t needed = lead_ticks - std::min(lead_ticks, covered);
    const bool spare =
        added_delay_ticks_ > needed && lead_ticks + 2 <= covered + added_delay_ticks_;
    if (needed <= added_delay_ticks_ && !spare) {
        return std::nullopt;
    }
    added_delay_ticks_ = needed;
    return event::PredictionLimited{window, added_delay_ticks_, window < options_.max_ticks};
}

// The added delay alone never stops the prediction, or its cost could not be seen to fall again.
Tick Predictor::target(Tick confirmed_tick, Tick input_tick) const {
    const Tick least = confirmed_tick + (input_tick > confirmed_tick + joined_delay_ticks_ ? 1 : 0);
    return std::clamp<Tick>(input_tick - std::min<Tick>(input_tick, input_delay_ticks()), least,
                            confirmed_tick + window_ticks());
}

event::Predicted Predictor::run(World& confirmed, Tick target,
                                const std::map<Tick, Input>& own_inputs, Smoother& smoother,
                                Time since) {
    const Time started = options_.clock ? options_.clock() : Time{};
    const Tick shown = world_.tick();
    const bool goes_back = wrong_;
    const bool is_first = std::exchange(restarted_, false);
    bool to_correct = goes_back && !is_first && shown >= confirmed.tick();
    if (goes_back) {
        go_back(confirmed);
    }
    event::Predicted predicted;
    std::uint32_t steps = 0;
    std::vector<BodyPose> previous;
    for (bool more = true; more;) {
        more = !failed_ && world_.tick() < target && !world_.game().finished;
        if (to_correct && (world_.tick() == shown || !more)) {
            correct(confirmed, smoother);
            to_correct = false;
        }
        if (more && world_.tick() + 1 == target) {
            previous = world_.awake_poses();
        }
        more = more && step(confirmed, own_inputs);
        steps += more ? 1 : 0;
        predicted.rerun_ticks += more && world_.tick() <= shown ? 1 : 0;
    }
    // A world that fails on a guess is no fault of the match. It shows the confirmed one for a
    // tick.
    if (failed_) {
        go_back(confirmed);
    }
    if (goes_back || steps > 0 || failed_) {
        smoother.set_ticks(std::move(previous), world_.awake_poses(), since);
    }
    // The first run copies the whole world, and finds every cache cold.
    if (const Time ended = options_.clock ? options_.clock() : Time{};
        options_.clock && steps > 0 && !is_first) {
        note_cost(ended - started, steps);
    }
    predicted.tick = world_.tick();
    predicted.events = ledger_.take_news();
    return predicted;
}

void Predictor::go_back(World& confirmed) {
    confirmed.save(save_);
    world_.restore(save_);
    guesses_.clear();
    wrong_ = false;
    ledger_.start_run();
}

Predictor::Guess Predictor::guess(const World& confirmed,
                                  const std::map<Tick, Input>& own_inputs) const {
    Guess guess;
    for (const SeatState& seat : confirmed.seats()) {
        // The rules stand in for such a seat by themselves.
        Input input =
            confirmed.runs_rules() && (!seat.occupied || seat.dropped) ? Input{} : seat.input;
        if (const auto later = own_inputs.upper_bound(world_.tick() + 1);
            seat.id == seat_ && later != own_inputs.begin()) {
            input = std::prev(later)->second;
        }
        if (input != Input{} && world_.seat(seat.id) != nullptr) {
            guess.push_back({seat.id, std::move(input)});
        }
    }
    return guess;
}

bool Predictor::step(const World& confirmed, const std::map<Tick, Input>& own_inputs) {
    Frame frame{.tick = world_.tick() + 1, .inputs = guess(confirmed, own_inputs)};
    if (!world_.runs_rules()) {
        frame.rule_commands.emplace();
    }
    const Result<TickResult> result = world_.advance(frame);
    if (!result.ok()) {
        failed_ = true;
        return false;
    }
    guesses_.push_back(std::move(frame.inputs));
    for (const Event& event : result->events) {
        if (events_.selects(event)) {
            ledger_.predict(frame.tick, event);
        }
    }
    for (const GameEvent& event : result->game_events) {
        ledger_.predict(frame.tick, event);
    }
    return true;
}

// A body that was not awake in the old prediction lay where the confirmed world has it.
void Predictor::correct(const World& confirmed, Smoother& smoother) const {
    const double max_distance = options_.max_smoothed_m * world_.settings().length_scale;
    const std::vector<BodyPose> truths = world_.awake_poses();
    for (const BodyPose& truth : truths) {
        if (const BodyPose* thought = find_pose(smoother.current(), truth.id)) {
            smoother.correct(*thought, truth, max_distance);
        } else if (const std::optional<BodyState> resting = confirmed.body(truth.id)) {
            smoother.correct(pose_of(*resting), truth, max_distance);
        }
    }
    for (const BodyPose& thought : smoother.current()) {
        if (const auto resting =
                find_pose(truths, thought.id) ? std::nullopt : world_.body(thought.id)) {
            smoother.correct(thought, pose_of(*resting), max_distance);
        }
    }
}

// One slow update, as when the thread is put aside, must not shorten the prediction.
void Predictor::note_cost(Duration time, std::uint32_t ticks) {
    const double cost_s = std::chrono::duration<double>(time).count() / ticks;
    cost_s_ = cost_s_ > 0 ? cost_s_ + (std::min(cost_s, 2 * cost_s_) - cost_s_) / 16 : cost_s;
}

}  // namespace isostep
