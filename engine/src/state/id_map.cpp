#include "state/id_map.hpp"

#include <algorithm>

namespace isostep {

std::uint32_t IdMap::find(std::uint32_t id) const {
    return size_ == 0 ? none : entries_[probe(id)].slot;
}

void IdMap::insert(std::uint32_t id, std::uint32_t slot) {
    if (2 * (size_ + 1) > entries_.size()) {
        grow();
    }
    entries_.edit(probe(id)) = {id, slot};
    ++size_;
}

void IdMap::erase(std::uint32_t id) {
    const std::uint32_t mask = entries_.size() - 1;
    std::uint32_t hole = probe(id);
    // Each later entry of the run moves into the hole, unless that would put it before its home.
    for (std::uint32_t index = after(hole); entries_[index].id != 0; index = after(index)) {
        if (((index - home_of(entries_[index].id)) & mask) >= ((index - hole) & mask)) {
            entries_.edit(hole) = entries_[index];
            hole = index;
        }
    }
    entries_.edit(hole) = {};
    --size_;
}

std::uint32_t IdMap::home_of(std::uint32_t id) const {
    // Fibonacci hashing: the high bits of the product with 2^32 over the golden ratio.
    const std::uint32_t mixed = id * 0x9E37'79B9U;
    return static_cast<std::uint32_t>((std::uint64_t{mixed} * entries_.size()) >> 32U);
}

std::uint32_t IdMap::after(std::uint32_t index) const {
    return (index + 1) & (entries_.size() - 1);
}

std::uint32_t IdMap::probe(std::uint32_t id) const {
    std::uint32_t index = home_of(id);
    while (entries_[index].id != id && entries_[index].id != 0) {
        index = after(index);
    }
    return index;
}

void IdMap::grow() {
    std::vector<Entry> held;
    for (std::uint32_t index = 0; index < entries_.size(); ++index) {
        if (entries_[index].id != 0) {
            held.push_back(entries_[index]);
            entries_.edit(index) = {};
        }
    }
    const std::uint32_t capacity = std::max(16U, 2 * entries_.size());
    while (entries_.size() < capacity) {
        entries_.push_back({});
    }
    for (const Entry& entry : held) {
        entries_.edit(probe(entry.id)) = entry;
    }
}

}  // namespace isostep
