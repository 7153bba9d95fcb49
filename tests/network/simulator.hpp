// A real room and real sessions under a fake clock, with a faulty network between them. All that
// happens follows from one seed. It throws as soon as two parties confirm different frames or
// hashes, or a player misses or repeats a tick.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <random>

#include "isostep/lossy_link.hpp"
#include "isostep/room/room.hpp"
#include "isostep/sealed_channel.hpp"
#include "isostep/session.hpp"

namespace isostep::test {

using namespace std::chrono_literals;

/// 150 ms, 30 ms of jitter and 5% loss.
inline constexpr LinkConditions bad_link{150ms, 30ms, 0.05};
inline constexpr LinkConditions good_link{20ms};

struct Setup {
    Scene scene;
    Clock clock = Clock::real_time;
    MatchSettings match{};
    ServiceLimits limits{};
    const Rules* rules = nullptr;
    std::uint64_t seed = 1;
};

/// A floor, and for each seat n a ball n that it pushes. None sleeps.
Scene ball_court(std::uint32_t seats);
/// Pushes the ball round in a circle. It differs from each tick to the next.
Input circling(SeatId seat, Tick tick);

class Simulator {
public:
    /// One stream, and the datagrams that go with it.
    struct Connection {
        service::ClientId id;
        LossyLink up;
        LossyLink down;
        play::DatagramOffer offer;
        SealedChannel client_end{SealedChannel::End::client, offer.connection_id, offer.key};
        SealedChannel server_end{SealedChannel::End::server, offer.connection_id, offer.key};
        bool admitted = false;
    };

    struct Player {
        Session session;
        LinkConditions link;
        /// The input for a seat and a tick. Without it, the input stays as it was set.
        std::function<Input(SeatId, Tick)> steer = circling;
        /// Hears each event at once.
        std::function<void(const SessionEvent&)> on_event{};
        /// How often its game looks at the network, and what each confirmed tick costs it.
        Duration picture = 2ms;
        Duration tick_cost{};
        /// The share by which its clock runs fast.
        double drift = 0;
        /// Datagrams are lost. In a partition, the stream is held up too.
        bool udp_blocked = false;
        bool partitioned = false;

        std::vector<SessionEvent> events{};
        /// With the headers of IPv4 and UDP, or of TCP, HTTP/2 and gRPC.
        std::uint64_t bytes_received = 0;
        std::unique_ptr<Connection> connection{};
        Time local_time = 1000s;
        Time busy_until{};
        Time wrote_stream_at{};
        std::optional<Tick> last_tick{};

        [[nodiscard]] SeatId seat() const { return session.joined().seat_id; }
        [[nodiscard]] bool playing() const { return session.phase() == Session::Phase::playing; }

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

    explicit Simulator(const Setup& setup);

    /// With datagrams, compression and a resume token, as a `Client` has.
    Player& join(const LinkConditions& link, SessionOptions options = {});
    /// Breaks its stream. The client notices at once, and the server too unless it is `silent`.
    void cut(Player& player, bool silent = false);
    void leave(Player& player);
    void queue(std::vector<Command> commands);

    void run_for(Duration time);
    /// Throws if `patience` does not suffice.
    void run_until(const std::function<bool()>& done, Duration patience = 120s);
    void run_to(Tick tick) {
        run_until([&] { return this->tick() >= tick; });
    }

    service::Room& room() { return room_; }
    [[nodiscard]] Time now() const { return now_; }
    [[nodiscard]] Tick tick() const { return room_.audit().last_tick(); }
    /// Without the rules' commands. Tick t is at t - 1.
    [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    /// Those that are whole.
    [[nodiscard]] const std::vector<DesyncReport>& reports() const { return reports_; }
    std::deque<Player>& players() { return players_; }

    /// The server does nothing at all.
    bool stalled = false;
    /// Runs before each tick is sealed.
    std::function<void()> before_tick;

private:
    void step();
    void serve();
    void deliver();
    void connect(Player& player);
    void play(Player& player);
    void send(Player& player);
    void note(Player& player, SessionEvent event);
    void check(Player& player, const event::Ticked& ticked) const;

    std::mt19937_64 random_;
    Time now_{};
    AssetStore store_;
    service::Room room_;
    std::vector<Frame> frames_;
    std::vector<std::string> warnings_;
    std::optional<service::Capture> encoding_;
    Time encoded_at_{};
    Execution execution_;
    std::optional<service::AuditOrder> examining_;
    Time examined_at_{};
    std::vector<DesyncReport> reports_;
    service::ClientId last_client_ = 0;
    std::deque<Player> players_;
};

}  // namespace isostep::test
