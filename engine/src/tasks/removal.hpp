#pragma once

#include <cstdint>
#include <vector>

#include "tasks/workers.hpp"

namespace isostep {

/// Removes many items from a list whose order is of no account. The last ones fill the holes, so
/// only as many move as went, and workers share the moves.
class Removal {
public:
    /// `gone` holds indices in any order, none twice. It is left empty.
    template <class T>
    void remove(std::vector<T>& items, std::vector<std::uint32_t>& gone, const Workers& workers) {
        const auto kept = static_cast<std::uint32_t>(items.size() - gone.size());
        plan(kept, gone);
        workers.for_ranges(gone.size(), 512, [&](auto begin, auto end, auto /*worker*/) {
            for (std::uint32_t i = begin; i < end; ++i) {
                items[gone[i]] = items[fillers_[i]];
            }
        });
        items.resize(kept);
        gone.clear();
    }

private:
    /// Leaves in `gone` the holes below `kept`, and finds an item from beyond it for each.
    void plan(std::uint32_t kept, std::vector<std::uint32_t>& gone) {
        const std::size_t count = gone.size();
        // Entry i + 1 is for item `kept + i`, and entry 0 takes the writes for the others.
        is_gone_.assign(count + 1, 0);
        std::size_t holes = 0;
        for (const std::uint32_t index : gone) {
            is_gone_[std::max(index + 1, kept) - kept] = 1;
            gone[holes] = index;
            holes += index < kept ? 1 : 0;
        }
        gone.resize(holes);
        fillers_.resize(count);
        for (std::uint32_t i = 0, found = 0; i < count; ++i) {
            fillers_[found] = kept + i;
            found += 1U - is_gone_[i + 1];
        }
    }

    std::vector<std::uint8_t> is_gone_;
    std::vector<std::uint32_t> fillers_;
};

}  // namespace isostep
