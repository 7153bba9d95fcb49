#pragma once

#include <array>
#include <string>

#include "isostep/hash.hpp"
#include "state/arrays.hpp"
#include "state/records.hpp"

namespace isostep {

/// The bodies' names, as chains of small chunks in pages. An empty name is the handle `none`, and
/// is no entity.
class Names {
public:
    /// Returns the name's handle.
    std::uint32_t insert(const NameRecord& name);
    void erase(BodyId body_id, std::uint32_t handle);
    [[nodiscard]] std::string text(std::uint32_t handle) const;
    [[nodiscard]] Hash total_digest() const { return total_digest_; }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(chunks_, first_free_, total_digest_);
    }

private:
    struct Chunk {
        std::uint32_t next = none;
        std::uint8_t size = 0;
        std::array<char, 27> text{};
    };

    PagedArray<Chunk> chunks_;
    std::uint32_t first_free_ = none;
    Hash total_digest_ = 0;
};

}  // namespace isostep
