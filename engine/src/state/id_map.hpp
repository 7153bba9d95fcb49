#pragma once

#include <cstdint>

#include "state/arrays.hpp"

namespace isostep {

/// From an id, which is never 0, to a slot. It is a hash table with linear probing, in pages so
/// that a save is cheap and a restore rebuilds nothing.
class IdMap {
public:
    /// The slot, or `none`.
    [[nodiscard]] std::uint32_t find(std::uint32_t id) const;
    /// The id must be absent.
    void insert(std::uint32_t id, std::uint32_t slot);
    /// The id must be present.
    void erase(std::uint32_t id);

    template <class Archive>
    void transfer(Archive& archive) {
        archive(entries_, size_);
    }

private:
    struct Entry {
        std::uint32_t id = 0;
        std::uint32_t slot = none;
    };

    [[nodiscard]] std::uint32_t home_of(std::uint32_t id) const;
    [[nodiscard]] std::uint32_t after(std::uint32_t index) const;
    /// The entry that has the id, or the empty one where it would go.
    [[nodiscard]] std::uint32_t probe(std::uint32_t id) const;
    void grow();

    /// Its size is 0 or a power of two, and at least half is empty.
    PagedArray<Entry> entries_;
    std::uint32_t size_ = 0;
};

}  // namespace isostep
