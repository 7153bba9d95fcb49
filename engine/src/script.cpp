#include <algorithm>
#include <numeric>

#include "isostep/scene.hpp"

namespace isostep {

Script::Script(std::vector<ScriptEntry> entries)
    : entries_(std::move(entries)), by_tick_(entries_.size()) {
    std::iota(by_tick_.begin(), by_tick_.end(), 0);
    std::sort(by_tick_.begin(), by_tick_.end(), [&](std::size_t a, std::size_t b) {
        return std::pair(entries_[a].tick, a) < std::pair(entries_[b].tick, b);
    });
}

std::vector<std::size_t> Script::add_to(Frame& frame) const {
    std::vector<std::size_t> added;
    auto entry = std::partition_point(by_tick_.begin(), by_tick_.end(), [&](std::size_t index) {
        return entries_[index].tick < frame.tick;
    });
    for (; entry != by_tick_.end() && entries_[*entry].tick == frame.tick; ++entry) {
        frame.batches.push_back({entries_[*entry].commands});
        added.push_back(*entry);
    }
    return added;
}

}  // namespace isostep
