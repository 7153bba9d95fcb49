// Access tokens: JSON Web Tokens (RFC 7519) whose claims docs/security.md lists.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "isostep/frame.hpp"

namespace isostep {

/// Each of the first three may do all that a later one of them may.
enum class Role : std::uint8_t { admin, backend, auditor, player, spectator };
inline constexpr std::array<std::string_view, 5> role_names{"admin", "backend", "auditor", "player",
                                                            "spectator"};

inline constexpr std::size_t max_token_bytes = 4096;

/// What a token says.
struct Grant {
    Role role = Role::spectator;
    /// Of a player or a spectator, and of no other role.
    std::string world_id{};
    /// Of a player. 0 means any seat that is free, or reserved for the subject.
    SeatId seat_id = 0;
    /// Whose it is. For a player it is the `player_id`, and required unless there is a seat.
    std::string subject{};
    /// Seconds since 1970.
    std::uint64_t expires_at_s = 0;
    /// The servers that it is for, if they have a name.
    std::string audience{};
};

/// Signs with the first secret or private key in the file.
Result<std::string> sign_token(const Grant& grant, const std::filesystem::path& key_file);

}  // namespace isostep
