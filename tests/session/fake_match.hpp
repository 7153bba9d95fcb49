// A real room and real sessions, wired together under a fake clock. Every message is delayed by a
// time drawn from one seed, and keeps its order, as on a stream.
#pragma once

#include <deque>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "isostep/room/room.hpp"
#include "isostep/session.hpp"

namespace isostep {

struct MatchOptions {
    Clock clock = Clock::strict;
    /// One way, for a message, and also for encoding a snapshot.
    std::uint32_t min_delay_ms = 0;
    std::uint32_t max_delay_ms = 0;
    std::uint64_t seed = 1;
    ServiceLimits limits{};
};

class FakeMatch {
public:
    struct Parcel {
        service::Time due;
        std::string bytes;
    };

    struct Player {
        Session session;
        service::ClientId id = 0;
        /// Gives the input after each tick. Without it, the input stays as it was set.
        std::function<Input(Tick)> steer{};
        std::vector<SessionEvent> events{};
        std::size_t requests_sent = 0;
        bool admitted = false;
        std::deque<Parcel> up{};
        std::deque<Parcel> down{};

        template <class T>
        [[nodiscard]] std::vector<T> all() const {
            std::vector<T> found;
            for (const SessionEvent& event : events) {
                if (const T* each = std::get_if<T>(&event)) {
                    found.push_back(*each);
                }
            }
            return found;
        }
    };

    FakeMatch(const Scene& scene, const MatchOptions& options);

    Player& join(SessionOptions options = {});
    /// Seals a tick with one batch. No time passes.
    service::TickRecord seal(std::vector<Command> commands = {});
    /// Lets time pass until `done`. Throws if ten minutes of it do not suffice.
    void run_until(const std::function<bool()>& done);
    /// Until every player that has not ended is playing, at `tick` or later.
    void run_to(Tick tick);
    /// Until no message is on its way. For a manual clock.
    void settle();

    AssetStore& store() { return store_; }
    service::Room& room() { return room_; }
    [[nodiscard]] Hash server_hash(Tick tick) const { return *room_.audit().hash_at(tick); }

private:
    void pass_a_millisecond();
    void serve(Player& player);
    void deliver();
    void play(Player& player);
    service::Time arrival();

    MatchOptions options_;
    std::mt19937_64 random_;
    service::Time now_{};
    AssetStore store_;
    service::Room room_;
    std::deque<Player> players_;
    std::optional<service::Capture> encoding_;
    service::Time encoded_at_{};
};

}  // namespace isostep
