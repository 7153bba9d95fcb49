// The scenes and the schedule on which both Isostep and Jolt are timed saving and restoring.
//
// Saving twice in a row would find the state in cache, and nothing changed. So this does what a
// predicting client does: it saves after every tick into a ring, and now and then goes back a few.
#pragma once

#include <stdexcept>

#include "isostep/bench/benchmark.hpp"
#include "isostep/bench/pyramids.hpp"
#include "program.hpp"
#include "timing.hpp"

namespace isostep::bench {

inline constexpr std::size_t save_slots = 8;

inline Measure save_measure(std::vector<Row> (*run)(const Options&)) {
    return {.name = "saves",
            .summary = "The time of a save after a tick, and of a restore after several",
            .flags = {"--workers", "--rounds", "--scene"},
            .defaults = {.rounds = 5, .scenes = {"18_pyramids", "large_pyramid", "many_pyramids"}},
            .run = run};
}

inline Scene save_scene(std::string_view name) {
    return name == "18_pyramids" ? pyramids(18) : find_benchmark(name)->make_scene();
}

/// Medians.
struct SaveTimes {
    double save_ms = 0;
    double restore_ms = 0;
    double save_bytes = 0;
};

/// An engine has `tick()`, `save(slot)`, which returns its bytes, `restore(slot)`, and
/// `fingerprint()`, a number that tells one tick's state from another's.
template <class Engine>
SaveTimes time_saves(Engine& engine, std::uint32_t rounds) {
    constexpr std::size_t ticks_per_round = 4;
    constexpr std::size_t ticks_back = 3;
    std::vector<double> save_ms;
    std::vector<double> restore_ms;
    std::vector<double> save_bytes;
    std::vector<std::uint64_t> fingerprints(save_slots);
    std::size_t tick = 0;

    const auto run_round = [&](std::size_t ticks) {
        for (std::size_t i = 0; i < ticks; ++i) {
            const std::size_t slot = ++tick % save_slots;
            engine.tick();
            fingerprints[slot] = engine.fingerprint();
            std::size_t bytes = 0;
            save_ms.push_back(time_ms([&] { bytes = engine.save(slot); }));
            save_bytes.push_back(static_cast<double>(bytes));
        }
        tick -= ticks_back;
        restore_ms.push_back(time_ms([&] { engine.restore(tick % save_slots); }));
        if (engine.fingerprint() != fingerprints[tick % save_slots]) {
            throw std::runtime_error("a restore did not bring back the saved state");
        }
    };

    // The first round gives every slot its memory, and does not count.
    run_round(save_slots);
    save_ms.clear();
    restore_ms.clear();
    save_bytes.clear();
    for (std::uint32_t round = 0; round < rounds; ++round) {
        run_round(ticks_per_round);
    }
    return {median(save_ms), median(restore_ms), median(save_bytes)};
}

}  // namespace isostep::bench
