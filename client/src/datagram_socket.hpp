#pragma once

#include <memory>
#include <optional>
#include <string>

#include "isostep/play_messages.hpp"
#include "poller.hpp"

namespace isostep {

/// A client's end of the UDP path. It never waits and never fails: if it cannot be opened or
/// used, datagrams are lost, and the session keeps to the stream.
class DatagramSocket {
public:
    /// `host` is numeric. `slot` must outlive it.
    DatagramSocket(const PollerSlot& slot, const std::string& host,
                   const play::DatagramOffer& offer);
    DatagramSocket(const DatagramSocket&) = delete;
    DatagramSocket& operator=(const DatagramSocket&) = delete;
    ~DatagramSocket();

    void send(const std::string& bytes);
    /// The next that the poller has found and can be opened.
    std::optional<std::string> receive();

private:
    struct Parts;
    /// Null if it could not be opened.
    std::shared_ptr<Parts> parts_;
};

}  // namespace isostep
