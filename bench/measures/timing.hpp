// Timing a piece of work, and two pieces against each other.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "isostep/steady_clock.hpp"

namespace isostep::bench {

template <class Work>
double time_ms(const Work& work) {
    const std::uint64_t started_ns = steady_now_ns();
    work();
    return static_cast<double>(steady_now_ns() - started_ns) / 1e6;
}

/// There must be at least one value.
inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

/// Medians over the rounds.
struct Comparison {
    double first_ms = 0;
    double second_ms = 0;
    /// The second's time over the first's, taken within each round: a machine's speed drifts, but
    /// little between two neighbouring runs.
    double ratio = 0;
};

/// Calls the two in turn. Each returns the milliseconds of the part of its work that counts.
template <class First, class Second>
Comparison alternate(std::uint32_t rounds, const First& first, const Second& second) {
    std::vector<double> first_ms;
    std::vector<double> second_ms;
    std::vector<double> ratios;
    for (std::uint32_t round = 0; round < rounds; ++round) {
        first_ms.push_back(first());
        second_ms.push_back(second());
        ratios.push_back(second_ms.back() / first_ms.back());
    }
    return {median(first_ms), median(second_ms), median(ratios)};
}

}  // namespace isostep::bench
