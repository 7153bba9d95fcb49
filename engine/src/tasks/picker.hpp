#pragma once

#include <cstdint>
#include <vector>

#include "tasks/workers.hpp"

namespace isostep {

/// Picks a few out of many, with all workers, so that one need go through only those.
class Picker {
public:
    /// The indices below `size` for which `wanted(index)` holds, in an order that depends on
    /// timing. The list is the caller's to change, until
    /// the next call reuses it.
    template <class Wanted>
    std::vector<std::uint32_t>& select(const Workers& workers, std::size_t size,
                                       const Wanted& wanted) {
        by_worker_.resize(workers.count());
        workers.for_ranges(size, 2048, [&](auto begin, auto end, auto worker) {
            for (std::uint32_t index = begin; index < end; ++index) {
                if (wanted(index)) {
                    by_worker_[worker].indices.push_back(index);
                }
            }
        });
        all_.clear();
        drain_into(all_, by_worker_, &Found::indices);
        return all_;
    }

private:
    struct alignas(64) Found {
        std::vector<std::uint32_t> indices;
    };

    std::vector<Found> by_worker_;
    std::vector<std::uint32_t> all_;
};

}  // namespace isostep
