#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace isostep {

/// SHA-256 of FIPS 180-4. The engine has its own, since it builds for browsers and consoles with
/// header-only libraries alone.
std::array<std::uint8_t, 32> sha256(std::span<const std::byte> message);

}  // namespace isostep
