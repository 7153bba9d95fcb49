// What a room asks its host to send.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "isostep/play_messages.hpp"

namespace isostep::service {

/// Names one play stream. Never 0, and never used twice.
using ClientId = std::uint64_t;

/// An encoded `play::Response`. Every client that gets it shares the one copy.
struct Packet {
    std::shared_ptr<const std::string> bytes;
    /// The size of the whole of which this is a piece, if it is one.
    std::size_t whole_bytes = 0;
};

inline Packet make_packet(const play::Response& response) {
    return {std::make_shared<const std::string>(play::encode(response))};
}

/// After a `Closed`, the room has forgotten the client.
struct Delivery {
    ClientId client = 0;
    std::variant<Packet, play::Closed> content;
};

}  // namespace isostep::service
