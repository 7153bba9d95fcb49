// A game's own rules, which run inside `World::advance` on the server and on every replica that
// has them. docs/rules.md says how to keep them deterministic.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isostep/math.hpp"
#include "isostep/world.hpp"

namespace isostep {

/// What the rules read and act through, for the length of one call.
class Game {
public:
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    /// As the commands so far have left it. A command may move what it refers to, so copy a seat or
    /// a list before you act on it. After the step, `events()` has the tick's.
    [[nodiscard]] const World& world() const { return world_; }
    /// The tick that is being made, both before and after its step.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const std::string& data() const { return world_.game().data; }

    /// Applies a batch at once. One that is rejected changes nothing. Like a query, it may name
    /// only assets that some shape of the world uses, since a replica may lack any other.
    Result<CreatedIds> try_apply(Batch batch);
    /// The same for one command, but a rejection fails the world, as a throw would.
    CreatedIds apply(Command command);

    /// They depend only on `Settings::seed`, the tick, and how many were drawn in it before.
    std::uint64_t random();
    /// Each number below `count` is as likely. It is 0 if `count` is.
    std::uint32_t random_below(std::uint32_t count);
    double random_between(double low, double high);

private:
    friend class Referee;
    Game(World& world, Tick tick);

    World& world_;
    Tick tick_;
    std::uint64_t random_state_;
    /// Those of this half of the tick.
    std::vector<Batch> taken_;
    /// So that a reference to the game data outlives a command that replaces it.
    std::vector<std::shared_ptr<const GameState>> earlier_states_;
    Status failure_;
};

/// Every function is const, since all that the rules remember must be in the world: a rollback
/// restores nothing else. One object may serve many worlds, on many threads at once. They are
/// called in the order below, and for seats in the frame's order.
class Rules {
public:
    virtual ~Rules() = default;

    /// Raise the version with any change to what the rules do.
    [[nodiscard]] virtual RulesId id() const = 0;

    /// In tick 1.
    virtual void on_start(Game& /*game*/) const {}
    /// The seat is as it was before the tick.
    virtual void on_leave(Game& /*game*/, const SeatState& /*seat*/) const {}
    /// The seat's body has been spawned.
    virtual void on_join(Game& /*game*/, const SeatState& /*seat*/) const {}
    virtual void on_message(Game& /*game*/, const GameMessage& /*message*/) const {}
    /// For each seat that is empty or dropped: the input with which a bot stands in, if one does.
    virtual std::optional<Input> stand_in(Game& /*game*/, const SeatState& /*seat*/) const {
        return std::nullopt;
    }
    virtual void before_step(Game& /*game*/) const {}
    virtual void after_step(Game& /*game*/) const {}
};

/// Such as `"football" version 2`, or `none`.
std::string to_string(const RulesId& id);

}  // namespace isostep
