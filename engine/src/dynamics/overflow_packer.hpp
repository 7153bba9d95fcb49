#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "dynamics/islands.hpp"
#include "state/arrays.hpp"

namespace isostep {

/// Packs contacts that must be solved in a given order into bundles. Each goes into the first
/// bundle with room that comes after all the earlier ones of its two bodies. So every body meets
/// its contacts in that order at any lane width, and the result is that of solving them one by one.
class OverflowPacker {
public:
    void start(std::size_t awake_bodies, std::uint32_t width) {
        first_free_of_body_.assign(awake_bodies, 0);
        width_ = width;
    }

    void start_group() { bundles_.clear(); }

    /// Returns the contact's lane, counted from the group's first.
    std::uint32_t place(const Edge& edge) {
        const auto first_free = [&](std::uint32_t body) {
            return body == none ? 0 : first_free_of_body_[body];
        };
        const std::uint32_t index = with_room(std::max(first_free(edge.a), first_free(edge.b)));
        for (const std::uint32_t body : {edge.a, edge.b}) {
            if (body != none) {
                first_free_of_body_[body] = index + 1;
            }
        }
        return index * width_ + bundles_[index].taken++;
    }

private:
    struct Bundle {
        std::uint32_t taken;
        /// Once it is full: a later bundle, with none between that has room.
        std::uint32_t skip_to;
    };

    std::uint32_t with_room(std::uint32_t from) {
        std::uint32_t found = from;
        while (found < bundles_.size() && bundles_[found].taken == width_) {
            found = bundles_[found].skip_to;
        }
        while (from != found) {
            from = std::exchange(bundles_[from].skip_to, found);
        }
        if (found == bundles_.size()) {
            bundles_.push_back({0, found + 1});
        }
        return found;
    }

    std::vector<std::uint32_t> first_free_of_body_;
    std::vector<Bundle> bundles_;
    std::uint32_t width_ = 1;
};

}  // namespace isostep
