// Stepping a world as a peer of a match does. Whatever the engine refuses is thrown.
#pragma once

#include <stdexcept>

#include "isostep/world.hpp"
#include "timing.hpp"

namespace isostep::bench {

inline void must(const Status& status) {
    if (!status.ok()) {
        throw std::runtime_error(status.to_string());
    }
}

template <class T>
T must(Result<T> result) {
    must(result.status());
    return *std::move(result);
}

/// Steps, and hashes after every tick. Returns the last hash.
inline Hash run_ticks(World& world, std::uint32_t ticks) {
    Hash hash = 0;
    for (std::uint32_t i = 0; i < ticks; ++i) {
        if (!world.step()) {
            must(world.status());
        }
        hash = world.hash();
    }
    return hash;
}

/// The mean time of the next ticks, hash included. One more goes before them untimed, since it pays
/// for the caches that other work has taken.
inline double warm_tick_ms(World& world, std::uint32_t ticks) {
    run_ticks(world, 1);
    return time_ms([&] { run_ticks(world, ticks); }) / ticks;
}

}  // namespace isostep::bench
