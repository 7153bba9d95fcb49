// The state hash is a tree: world, section, id range, entity. Each node is the sum, modulo 2^64, of
// the digests of the entities below it. It detects accidents, not forgery.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace isostep {

/// Names the numerics. Peers agree on hashes only if they agree on this.
inline constexpr std::uint32_t simulation_version = 5;

using Hash = std::uint64_t;

/// A kind of entity. Seats, joints and their loads are found by their own id, the header and the
/// game by 0, and the rest by a body's id: for a pair, a contact or an overlap, the lower of the
/// two.
enum class Section : std::uint8_t {
    header,  ///< The tick, the settings and the id counters.
    bodies,
    names,
    shapes,
    seats,
    targets,   ///< Kinematic targets that await the next step.
    proxies,   ///< The shapes' fat boxes.
    pairs,     ///< Shapes whose fat boxes overlap, but which do not touch.
    contacts,  ///< Shapes that touch.
    joints,
    joint_loads,  ///< The impulses that the joints bear.
    overlaps,     ///< Shapes that are inside a sensor.
    game,         ///< The rules' name, the game data and the result.
};
inline constexpr std::size_t section_count = 13;

/// The ids from `first` to `last`, both included.
struct IdRange {
    std::uint32_t first = 0;
    std::uint32_t last = ~std::uint32_t{0};
};

/// Sixteen lower-case hex digits.
std::string to_hex(Hash hash);
/// Absent unless it is sixteen hex digits, in either case.
std::optional<Hash> from_hex(std::string_view text);

/// XXH3 of plain bytes.
Hash checksum(std::string_view bytes);

}  // namespace isostep
