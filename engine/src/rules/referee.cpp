#include "rules/referee.hpp"

#include <exception>
#include <utility>

#include "simulation.hpp"

namespace isostep {

namespace {

/// While it lives, the world knows only the assets that its shapes use. Which others a peer has is
/// not state, and so must not reach the rules.
class HiddenAssets {
public:
    explicit HiddenAssets(World& world)
        : simulation_(WorldAccess::simulation(world)),
          store_(std::exchange(simulation_.store, &empty_store_)),
          scene_assets_(std::exchange(simulation_.scene_assets, {})) {}
    HiddenAssets(const HiddenAssets&) = delete;
    HiddenAssets& operator=(const HiddenAssets&) = delete;

    ~HiddenAssets() {
        simulation_.store = store_;
        simulation_.scene_assets = std::move(scene_assets_);
    }

private:
    Simulation& simulation_;
    AssetStore empty_store_;
    AssetStore* store_;
    AssetHandles scene_assets_;
};

}  // namespace

Referee::Referee(World& world, const Frame& frame)
    : frame_(frame),
      rules_(!frame.rule_commands && world.runs_rules() ? WorldAccess::simulation(world).rules
                                                        : nullptr),
      game_(world, frame.tick) {
    if (rules_ != nullptr) {
        commands_.emplace();
        for (const SeatId id : frame.leaves) {
            leavers_.push_back(*world.seat(id));
        }
    }
}

template <class Call>
Status Referee::run(const Call& call, std::vector<Batch> RuleCommands::* half) {
    const auto failed = [](const std::string& why) { return Status{Code::internal, "rules", why}; };
    if (frame_.rule_commands) {
        for (const Batch& batch : (*frame_.rule_commands).*half) {
            if (const Result<CreatedIds> ids = game_.world_.apply(batch); !ids.ok()) {
                return failed("gave a command that does not fit this world: " +
                              ids.status().to_string());
            }
        }
    }
    if (rules_ == nullptr) {
        return {};
    }
    try {
        const HiddenAssets hidden(game_.world_);
        call();
    } catch (const std::exception& error) {
        return failed(std::string("threw: ") + error.what());
    } catch (...) {
        return failed("threw an exception of unknown type");
    }
    (*commands_).*half = std::exchange(game_.taken_, {});
    return game_.failure_.ok() ? Status{}
                               : failed("gave a bad command: " + game_.failure_.to_string());
}

Status Referee::before_step() {
    return run([this] { call_before_step(); }, &RuleCommands::before_step);
}

Status Referee::after_step() {
    return run([this] { rules_->after_step(game_); }, &RuleCommands::after_step);
}

// Each call gets a copy of its seat, and any call may create or destroy seats.
void Referee::call_before_step() {
    const World& world = game_.world();
    if (frame_.tick == 1) {
        rules_->on_start(game_);
    }
    for (const SeatState& seat : leavers_) {
        rules_->on_leave(game_, seat);
    }
    for (const SeatId id : frame_.joins) {
        if (const SeatState* seat = world.seat(id)) {
            rules_->on_join(game_, SeatState(*seat));
        }
    }
    for (const GameMessage& message : frame_.messages) {
        rules_->on_message(game_, message);
    }
    std::vector<SeatId> unmanned;
    for (const SeatState& seat : world.seats()) {
        if (!seat.occupied || seat.dropped) {
            unmanned.push_back(seat.id);
        }
    }
    for (const SeatId id : unmanned) {
        const SeatState* seat = world.seat(id);
        if (auto input = seat ? rules_->stand_in(game_, SeatState(*seat)) : std::nullopt) {
            game_.apply(SetInput{id, *std::move(input)});
        }
    }
    rules_->before_step(game_);
}

Status check_rules(const World& world, const Frame& frame) {
    const RulesId& id = world.game().rules;
    if (id.name.empty() || frame.rule_commands || world.runs_rules()) {
        return {};
    }
    return {Code::failed_precondition, "rule_commands",
            "are needed, since this program lacks the world's rules, " + to_string(id)};
}

}  // namespace isostep
