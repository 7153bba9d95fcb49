// What a room asks its host to send.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "isostep/play_messages.hpp"

namespace isostep::service {

/// Names one play stream. Never 0, and never used twice.
using ClientId = std::uint64_t;

/// A tick of a timeline. These are in the order in which a room reaches them.
using Moment = std::pair<Epoch, Tick>;

/// An encoded `play::Response`. Every client that gets it shares the one copy.
struct Packet {
    std::shared_ptr<const std::string> bytes;
    /// The size of the whole of which this is a piece, if it is one.
    std::size_t whole_bytes = 0;
    /// The rest of an `AssetChunk`, after `bytes`. It lies in `asset`, so that a tick copies none.
    std::string_view tail{};
    AssetHandle asset{};

    [[nodiscard]] std::size_t size() const { return bytes->size() + tail.size(); }
    /// For a transport that cannot send the two parts as they lie.
    [[nodiscard]] std::string joined() const { return *bytes + std::string(tail); }
};

inline Packet make_packet(const play::Response& response) {
    return {std::make_shared<const std::string>(play::encode(response))};
}

/// An encoded `play::Datagram`, for the transport to seal.
struct DatagramBytes {
    std::string bytes;
};

/// After a `Closed`, the room has forgotten the client.
struct Delivery {
    ClientId client = 0;
    std::variant<Packet, play::Closed, DatagramBytes> content;
};

}  // namespace isostep::service
