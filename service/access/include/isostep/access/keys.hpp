// Files of keys for tokens: either PEM blocks, or a shared secret on each line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "isostep/status.hpp"

namespace isostep::service {

/// RFC 7518 asks for a key as long as the hash.
inline constexpr std::size_t min_secret_bytes = 32;

struct Key {
    /// The secret, or PEM.
    std::string bytes{};
    /// What it signs with, as JWT names it. The first two letters say what it can check.
    std::string algorithm{};

    bool operator==(const Key&) const = default;
};

enum class KeyUse : std::uint8_t { signing, checking };

/// There is at least one. A failure never quotes the file.
Result<std::vector<Key>> read_keys(const std::filesystem::path& file, KeyUse use);

}  // namespace isostep::service
