// The program, with rules that bring it down on tick 5.
#include <sys/resource.h>

#include <cstdlib>

#include "isostep/cli.hpp"
#include "isostep/rules.hpp"

namespace {

class Crashing final : public isostep::Rules {
public:
    [[nodiscard]] isostep::RulesId id() const override { return {"crashing", 1}; }

    void before_step(isostep::Game& game) const override {
        if (game.tick() == 5) {
            std::abort();
        }
    }
};

}  // namespace

int main(int argc, char** argv) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    const Crashing rules;
    return isostep::cli::run_program(argc, argv, {.rules = &rules});
}
