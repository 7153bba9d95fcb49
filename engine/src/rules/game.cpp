#include "isostep/rules.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

/// Steele, Lea and Flood's SplitMix64.
std::uint64_t next_random(std::uint64_t& state) {
    std::uint64_t bits = state += 0x9E37'79B9'7F4A'7C15;
    bits = (bits ^ (bits >> 30U)) * 0xBF58'476D'1CE4'E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D0'49BB'1331'11EB;
    return bits ^ (bits >> 31U);
}

std::uint64_t scrambled(std::uint64_t value) { return next_random(value); }

}  // namespace

Game::Game(World& world, Tick tick)
    : world_(world),
      tick_(tick),
      random_state_(scrambled(scrambled(world.settings().seed) + tick)) {}

Result<CreatedIds> Game::try_apply(Batch batch) {
    if (taken_.size() == limits::max_rule_batches) {
        return Status{Code::resource_exhausted, "",
                      "the rules are at their limit max_rule_batches, " +
                          std::to_string(limits::max_rule_batches)};
    }
    const std::shared_ptr<const GameState>& game = WorldAccess::simulation(world_).state.game;
    if (earlier_states_.empty() || earlier_states_.back() != game) {
        earlier_states_.push_back(game);
    }
    Result<CreatedIds> ids = world_.apply(batch);
    if (ids.ok()) {
        taken_.push_back(std::move(batch));
    }
    return ids;
}

CreatedIds Game::apply(Command command) {
    Result<CreatedIds> ids = try_apply({{std::move(command)}});
    if (ids.ok()) {
        return *std::move(ids);
    }
    failure_ = failure_.ok() ? ids.status() : failure_;
    // So that the rules can go on to the end of their call.
    return {0};
}

std::uint64_t Game::random() { return next_random(random_state_); }

// Of 2^64 values, no number gets a share that differs from another's by more than 2^-32.
std::uint32_t Game::random_below(std::uint32_t count) {
    return count == 0 ? 0 : static_cast<std::uint32_t>(random() % count);
}

double Game::random_between(double low, double high) {
    return low + (high - low) * (static_cast<double>(random() >> 11U) * 0x1p-53);
}

std::string to_string(const RulesId& id) {
    return id.name.empty() ? "none" : '"' + id.name + "\" version " + std::to_string(id.version);
}

}  // namespace isostep
