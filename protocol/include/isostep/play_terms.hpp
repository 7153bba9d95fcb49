// What the requests and the responses of a play stream have in common.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "isostep/frame.hpp"
#include "isostep/hash.hpp"

namespace isostep {

using Duration = std::chrono::nanoseconds;
/// On a monotonic clock, since any fixed moment. Rooms and sessions read no clock: they are told.
using Time = std::chrono::nanoseconds;

/// Numbers a world's timelines from 1. A reset starts the next.
using Epoch = std::uint64_t;

/// What decides when a frame is sealed.
enum class Clock : std::uint8_t { manual = 1, strict = 2, real_time = 3 };

/// Whether the text has the form of an `AssetId`. One that passes is safe to put in an error.
Status check_asset_id(std::string_view id);

}  // namespace isostep

namespace isostep::play {

/// The full name of the gRPC method, for a transport that moves bytes.
inline constexpr const char* method_name = "/isostep.v1.PlayService/Play";

inline constexpr std::size_t max_request_bytes = std::size_t{64} << 10U;
inline constexpr std::size_t max_inputs_per_request = 256;
inline constexpr std::size_t max_reports_per_request = 256;
inline constexpr std::size_t max_assets_per_request = 256;
/// Asked for by one replica, and not yet sent.
inline constexpr std::size_t max_awaited_assets = 1024;
inline constexpr std::size_t max_chunk_bytes = std::size_t{256} << 10U;
/// The server sends no chunk of an asset while this much is unacknowledged. So a frame never waits
/// behind more, however large the asset.
inline constexpr std::size_t asset_window_bytes = std::size_t{2} << 20U;

enum class ClientKind : std::uint8_t { replica = 1, thin = 2 };

inline constexpr std::size_t min_resume_token_bytes = 16;
inline constexpr std::size_t max_resume_token_bytes = 64;
/// Game messages of one player that have yet to enter a frame.
inline constexpr std::size_t max_unsealed_messages = 32;
/// Of one player. The server allows five seconds' worth at once, and a session two.
inline constexpr std::uint32_t max_messages_per_s = 120;
/// Before it is sealed. Sealed, it is under 1,200 bytes.
inline constexpr std::size_t max_datagram_bytes = 1168;

/// The two ways between a client and a server.
enum class Path : std::uint8_t { stream, datagram };

}  // namespace isostep::play
