// Rules that are C functions, and what else a world or a session is given to step with.
#include <stdexcept>

#include "isostep/linked_rules.hpp"
#include "subject.hpp"
#include "values.hpp"

namespace isostep::c {
namespace {

class CallSubject final : public Subject {
public:
    explicit CallSubject(Game& game) : game_(game) {}

    Game* game() override { return &game_; }
    [[nodiscard]] const World& world() const override { return game_.world(); }
    Result<CreatedIds> apply(Batch batch) override { return game_.try_apply(std::move(batch)); }

private:
    Game& game_;
};

class CallbackRules final : public Rules {
public:
    explicit CallbackRules(const IsostepRules& rules)
        : own_(rules), id_{&given(rules.name, "rules.name"), rules.version} {
        if (id_.name.empty()) {
            refuse(Code::invalid_argument, "rules.name", "must not be empty");
        }
        require(check(id_));
    }

    [[nodiscard]] RulesId id() const override { return id_; }

    void on_start(Game& game) const override { call("on_start", own_.on_start, game); }
    void before_step(Game& game) const override { call("before_step", own_.before_step, game); }
    void after_step(Game& game) const override { call("after_step", own_.after_step, game); }

    void on_leave(Game& game, const SeatState& seat) const override {
        const IsostepSeat theirs = to_c(seat);
        call("on_leave", own_.on_leave, game, &theirs);
    }

    void on_join(Game& game, const SeatState& seat) const override {
        const IsostepSeat theirs = to_c(seat);
        call("on_join", own_.on_join, game, &theirs);
    }

    void on_message(Game& game, const GameMessage& message) const override {
        call("on_message", own_.on_message, game, message.seat_id, message.data.data(),
             message.data.size());
    }

    std::optional<Input> stand_in(Game& game, const SeatState& seat) const override {
        const IsostepSeat theirs = to_c(seat);
        IsostepInput input{};
        std::uint32_t acts = 0;
        call("stand_in", own_.stand_in, game, &theirs, &input, &acts);
        if (input.data_size > sizeof(input.data)) {
            throw std::runtime_error("stand_in gave an input whose data_size is above 32");
        }
        return acts == 0 ? std::nullopt : std::optional(from_c(input));
    }

private:
    template <class Function, class... Arguments>
    void call(const char* name, Function* function, Game& game, Arguments... arguments) const {
        if (function == nullptr) {
            return;
        }
        const auto subject = std::make_shared<CallSubject>(game);
        IsostepWorld* const handle = worlds().add(subject);
        const IsostepStatus status = function(own_.user, handle, arguments...);
        worlds().remove(handle);
        // Another thread may still be in a call with the handle.
        while (subject->turn().exchange(true)) {
        }
        if (status != ISOSTEP_OK) {
            throw std::runtime_error(std::string(name) + " returned " + std::to_string(status));
        }
    }

    IsostepRules own_;
    RulesId id_;
};

}  // namespace

Equipment::Equipment(std::uint32_t workers, const IsostepRules* rules) {
    if (workers > limits::max_workers) {
        refuse(Code::invalid_argument, "workers",
               "must be at most " + std::to_string(limits::max_workers));
    }
    if (rules != nullptr) {
        rules_ = std::make_unique<CallbackRules>(read_struct(rules, "rules"));
    }
    if (workers > 1) {
        pool_ = std::make_unique<ThreadPool>(workers);
    }
}

Execution Equipment::execution() {
    return {
        .tasks = pool_.get(), .assets = &assets_, .rules = rules_ ? rules_.get() : linked_rules()};
}

}  // namespace isostep::c
