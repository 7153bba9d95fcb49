// Brings replicas up to date without encoding a snapshot on the tick.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "isostep/room/output.hpp"
#include "isostep/world.hpp"

namespace isostep::service {

/// A world's state at one tick, to be read on any thread.
struct Capture {
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    std::shared_ptr<const Save> save{};
    /// What the save does not share with the one before.
    std::size_t own_bytes = 0;

    [[nodiscard]] Moment moment() const { return {epoch, tick}; }
};

/// The `play::TickFrame` of one tick.
struct SealedFrame {
    /// For a replica that runs the world's rules, and with their commands for one that does not.
    Packet bare{};
    Packet with_rule_commands{};
    bool names_assets = false;

    [[nodiscard]] const Packet& for_replica(bool runs_rules) const {
        return runs_rules ? bare : with_rule_commands;
    }
    [[nodiscard]] std::size_t size_bytes() const {
        return bare.size() +
               (bare.bytes == with_rule_commands.bytes ? 0 : with_rule_commands.size());
    }
};

struct Chunks {
    std::size_t size_bytes = 0;
    std::vector<Packet> packets{};
};

struct EncodedSnapshot {
    Epoch epoch = 0;
    Tick tick = 0;
    Chunks plain{};
    Chunks compressed{};
    /// Those that it names, in id order.
    std::shared_ptr<const AssetHandles> assets{};
};

/// The slow part of loading a replica. It touches neither the room nor its world.
EncodedSnapshot encode_snapshot(const Capture& capture);

/// One capture and the frames sealed since. Every replica that needs a snapshot before it has been
/// encoded shares it, and only one is out for encoding at a time, so that however many clients come
/// and go, the work is bounded.
class SnapshotFeed {
public:
    struct Transfer {
        Capture capture{};
        std::vector<SealedFrame> frames{};
        std::size_t frame_bytes = 0;
    };

    /// Absent while nobody waits.
    [[nodiscard]] const std::optional<Transfer>& transfer() const { return transfer_; }
    void begin(Capture capture);
    void add_frame(const SealedFrame& frame);
    void abandon();

    /// The capture to encode, if there is one and no other is out.
    std::optional<Capture> take_order();
    /// Ends the transfer that `snapshot` was encoded for. Absent if that has been abandoned.
    std::optional<Transfer> complete(const EncodedSnapshot& snapshot);

private:
    std::optional<Transfer> transfer_;
    bool order_out_ = false;
};

}  // namespace isostep::service
