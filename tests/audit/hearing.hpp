// A room and real sessions with a perfect line between them, for the tests of the audit.
#pragma once

#include <deque>
#include <functional>

#include "isostep/room/room.hpp"
#include "isostep/session.hpp"

namespace isostep::test {

/// A floor, with a row of named crates 1 to `crates` that touch, slide along it and never sleep.
Scene crates(std::uint32_t count = 4);

/// Limits that a test with many desyncs does not meet.
inline constexpr ServiceLimits lenient{.max_audits_per_minute = 1'000'000,
                                       .max_reports_per_minute = 1'000'000,
                                       .max_reloads_per_minute = 1'000'000};

class Hearing {
public:
    struct Player {
        service::ClientId id;
        Session session;
        /// May change what goes down and up. Returning false loses the message.
        std::function<bool(play::Response&)> on_response{};
        std::function<bool(play::Request&)> on_request{};
        std::vector<SessionEvent> events{};
        bool admitted = false;

        template <class T>
        [[nodiscard]] std::size_t count() const {
            return static_cast<std::size_t>(std::count_if(
                events.begin(), events.end(),
                [](const SessionEvent& each) { return std::holds_alternative<T>(each); }));
        }
    };

    explicit Hearing(const Scene& scene = crates(), const Rules* rules = nullptr,
                     const ServiceLimits& limits = lenient);

    /// As a spectator, unless it names a seat.
    Player& join(SessionOptions options = {});
    void step(Tick ticks = 1);
    /// Carries messages until none is left.
    void settle();
    void wait(Duration time);
    /// Breaks its stream, and lets it come back.
    void reconnect(Player& player);
    /// The one that is whole. Throws unless there is exactly one.
    [[nodiscard]] const DesyncReport& report() const;

    AssetStore store;
    Execution execution;
    service::Room room;
    /// Those that are whole.
    std::vector<service::FiledReport> filed;

private:
    bool carry_up(Player& player);
    bool carry_down();

    Time now_ = std::chrono::seconds(1);
    service::ClientId last_client_ = 0;
    std::deque<Player> players_;
};

/// For a hook: flips the lowest bit of a body's number once, when the world is at that tick.
std::function<void(World&)> flip_at(Tick tick, BodyId body, const char* field = "position.x");

}  // namespace isostep::test
