// Seals datagrams with ChaCha20-Poly1305 (RFC 8439), and opens each at most once. Link
// isostep::envelope. proto/isostep/v1/play_service.proto gives the packet's layout.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace isostep {

/// From the operating system's generator.
std::string random_bytes(std::size_t count);

/// One end of one connection. It is for one thread at a time.
class SealedChannel {
public:
    enum class End : std::uint8_t { client, server };

    static constexpr std::size_t key_bytes = 32;
    /// The connection id, the counter and the tag.
    static constexpr std::size_t overhead_bytes = 8 + 4 + 16;

    struct Opened {
        std::string bytes;
        /// No packet that was sealed after it has come. Only such a one may move the peer's
        /// address.
        bool newest;
    };

    /// `key` has `key_bytes`, and serves no other connection.
    SealedChannel(End end, std::uint64_t connection_id, std::string_view key);

    /// Absent once the counter has run out, after 2^32 packets.
    std::optional<std::string> seal(std::string_view bytes);
    /// Absent for a packet that is forged, altered, repeated, or older than the last 256.
    std::optional<Opened> open(std::string_view packet);

    /// 0 if the packet is too short to have one.
    static std::uint64_t connection_of(std::string_view packet);

private:
    static constexpr std::size_t window = 256;

    End end_;
    std::uint64_t connection_id_;
    std::array<unsigned char, key_bytes> key_{};
    std::uint32_t last_sealed_ = 0;
    std::uint32_t last_opened_ = 0;
    /// Bit k stands for `last_opened_ - k`.
    std::bitset<window> opened_;
};

}  // namespace isostep
