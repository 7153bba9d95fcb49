// The client's side of the play protocol, written from play_service.proto for the server's tests.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "isostep/play_messages.hpp"
#include "isostep/world.hpp"

namespace isostep::test {

/// Keeps every message, simulates if it is sent a snapshot, and throws if the server breaks the
/// protocol.
class Peer {
public:
    void take(const play::Response& response) {
        require(!closed(), "a message after Closed");
        messages_.push_back(response);
        std::visit([this](const auto& message) { handle(message); }, response.message);
    }

    template <class T>
    [[nodiscard]] std::vector<T> all() const {
        std::vector<T> found;
        for (const play::Response& response : messages_) {
            if (const T* message = std::get_if<T>(&response.message)) {
                found.push_back(*message);
            }
        }
        return found;
    }

    /// Throws if there is none.
    template <class T>
    [[nodiscard]] T last() const {
        const std::vector<T> found = all<T>();
        require(!found.empty(), "the message that the test expects has not come");
        return found.back();
    }

    [[nodiscard]] bool closed() const { return closed_; }
    [[nodiscard]] bool loaded() const { return loads_ > 0 && snapshot_.empty(); }
    [[nodiscard]] std::uint32_t loads() const { return loads_; }
    World& world() { return world_; }
    [[nodiscard]] Frame last_frame() const { return *decode_frame(last<play::TickFrame>().frame); }
    /// The ticks, since the last snapshot, after which its own hash was not the server's.
    [[nodiscard]] const std::vector<Tick>& mismatches() const { return mismatches_; }

    [[nodiscard]] play::HashReport report() const {
        return {start_.epoch, start_.snapshot_number, world_.tick(), world_.hash()};
    }

private:
    static void require(bool holds, const std::string& fault) {
        if (!holds) {
            throw std::logic_error(fault);
        }
    }

    void handle(const play::SnapshotStart& start) {
        require(start.snapshot_number > start_.snapshot_number, "a snapshot number did not rise");
        require(snapshot_.empty(), "a snapshot within a snapshot");
        start_ = start;
    }

    void handle(const play::SnapshotChunk& chunk) {
        require(chunk.data.size() <= play::max_chunk_bytes, "a chunk is too large");
        snapshot_ += chunk.data;
        if (snapshot_.size() >= start_.size_bytes) {
            const Status status = world_.load(snapshot_);
            require(status.ok(), status.to_string());
            require(world_.tick() == start_.tick && world_.hash() == start_.hash,
                    "a snapshot is not the one announced");
            snapshot_.clear();
            mismatches_.clear();
            ++loads_;
        }
    }

    void handle(const play::TickFrame& tick) {
        require(loaded() && tick.epoch == start_.epoch, "a frame without its snapshot");
        const Result<TickResult> result = world_.advance(*decode_frame(tick.frame));
        require(result.ok(), result.status().to_string());
        require(world_.tick() == tick.tick, "a frame is not of the tick announced");
        if (world_.hash() != tick.hash) {
            mismatches_.push_back(tick.tick);
        }
    }

    void handle(const play::Closed& /*closed*/) { closed_ = true; }

    template <class Other>
    void handle(const Other& /*message*/) {}

    std::vector<play::Response> messages_;
    play::SnapshotStart start_;
    std::string snapshot_;
    World world_;
    std::vector<Tick> mismatches_;
    std::uint32_t loads_ = 0;
    bool closed_ = false;
};

}  // namespace isostep::test
