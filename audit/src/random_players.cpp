#include <random>

#include "isostep/sync_test.hpp"

namespace isostep {

// The generator's own numbers are the same everywhere, and those of its distributions are not.
std::function<void(const World&, Frame&)> random_players(std::uint64_t seed) {
    return [random = std::mt19937_64(seed)](const World& world, Frame& frame) mutable {
        const auto one_in = [&](std::uint64_t count) { return random() % count == 0; };
        const auto axis = [&] {
            return static_cast<std::int32_t>(random() % (2 * axis_max + 1)) - axis_max;
        };
        const auto few_buttons = [&] {
            const std::uint64_t half = random();
            return static_cast<std::uint32_t>(half & random() & 0xFFU);
        };
        for (const SeatState& seat : world.seats()) {
            if (!seat.occupied) {
                if (one_in(10)) {
                    frame.joins.push_back(seat.id);
                }
            } else if (one_in(400)) {
                frame.leaves.push_back(seat.id);
            } else if (one_in(seat.dropped ? 30 : 300)) {
                (seat.dropped ? frame.resumes : frame.drops).push_back(seat.id);
            } else if (!seat.dropped) {
                const Input fresh{.move_x = axis(),
                                  .move_z = axis(),
                                  .buttons = few_buttons(),
                                  .view_yaw = static_cast<std::uint32_t>(random() % view_turn)};
                frame.inputs.push_back({seat.id, one_in(15) ? fresh : seat.input});
            }
        }
    };
}

}  // namespace isostep
