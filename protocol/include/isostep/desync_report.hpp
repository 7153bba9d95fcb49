// What an audit finds. proto/isostep/v1/desync.proto describes each member.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isostep/build.hpp"
#include "isostep/inventory.hpp"
#include "isostep/play_terms.hpp"

namespace isostep {

inline constexpr std::size_t max_labels = 16;
/// Of a label's name, and of its value.
inline constexpr std::size_t max_label_bytes = 128;
/// That one diagnosis lists.
inline constexpr std::size_t max_differences = 256;

/// What a client says of itself, such as `device` and its model.
struct Label {
    std::string name{};
    std::string value{};

    static constexpr auto fields() {
        return FieldList{field(1, "name", &Label::name), field(2, "value", &Label::value)};
    }
};

Status check(const std::vector<Label>& labels);

enum class Cause : std::uint8_t {
    undecided = 1,
    version = 2,
    asset = 3,
    frames = 4,
    outside_change = 5,
    rules = 6,
    arithmetic = 7,
};

/// As it is spelt above.
std::string_view cause_name(Cause cause);
/// Such as "the game's rules diverged".
std::string_view cause_in_words(Cause cause);

/// Why and where two states differ.
struct Diagnosis {
    Cause cause = Cause::undecided;
    std::string phase{};
    std::vector<std::string> findings{};
    Tick difference_tick = 0;
    std::vector<Difference> differences{};
    bool more_differences = false;

    /// Appends as many as fit.
    void add(const std::vector<Difference>& some);
    /// Adds those of two whole states of one tick.
    void compare(const Inventory& first, const Inventory& second);
    /// One line, with the cause and the first difference.
    [[nodiscard]] std::string summary() const;

    static constexpr auto fields() {
        using R = Diagnosis;
        return FieldList{field(1, "cause", &R::cause),
                         field(2, "phase", &R::phase),
                         field(3, "findings", &R::findings),
                         field(4, "difference_tick", &R::difference_tick),
                         field(5, "differences", &R::differences),
                         field(6, "more_differences", &R::more_differences)};
    }
};

/// Another replica of the world.
struct PeerHash {
    std::uint64_t client_id = 0;
    SeatId seat_id = 0;
    std::string player_id{};
    /// At the tick of the desync. Empty if it has not told.
    std::string hash{};

    static constexpr auto fields() {
        using R = PeerHash;
        return FieldList{field(1, "client_id", &R::client_id), field(2, "seat_id", &R::seat_id),
                         field(3, "player_id", &R::player_id), field(4, "hash", &R::hash)};
    }
};

/// `isostep.v1.Desync`. In each difference, the server's value is the first.
struct DesyncReport {
    std::uint64_t number = 0;
    std::uint64_t unix_time_ms = 0;
    std::string world_id{};
    std::uint64_t client_id = 0;
    SeatId seat_id = 0;
    std::string player_id{};
    Epoch epoch = 0;
    Tick tick = 0;
    Tick last_agreed_tick = 0;
    std::string server_hash{};
    std::string client_hash{};
    Build server_build{};
    Build client_build{};
    std::vector<Label> labels{};
    bool open = false;
    Diagnosis diagnosis{};
    std::vector<PeerHash> peers{};
    bool has_evidence = false;
    std::uint32_t round_trips = 0;
    std::uint64_t audit_bytes = 0;

    static constexpr auto fields() {
        using R = DesyncReport;
        return FieldList{field(1, "number", &R::number),
                         field(2, "client_id", &R::client_id),
                         field(3, "seat_id", &R::seat_id),
                         field(4, "epoch", &R::epoch),
                         field(5, "tick", &R::tick),
                         field(6, "last_agreed_tick", &R::last_agreed_tick),
                         field(7, "server_hash", &R::server_hash),
                         field(8, "client_hash", &R::client_hash),
                         field(9, "unix_time_ms", &R::unix_time_ms),
                         field(10, "world_id", &R::world_id),
                         field(11, "player_id", &R::player_id),
                         field(12, "server_build", &R::server_build),
                         field(13, "client_build", &R::client_build),
                         field(14, "labels", &R::labels),
                         field(15, "open", &R::open),
                         field(16, "diagnosis", &R::diagnosis),
                         field(17, "peers", &R::peers),
                         field(18, "has_evidence", &R::has_evidence),
                         field(19, "round_trips", &R::round_trips),
                         field(20, "audit_bytes", &R::audit_bytes)};
    }
};

std::string encode(const DesyncReport& report);
/// Skips unknown fields.
Result<DesyncReport> decode_report(std::string_view bytes);

}  // namespace isostep
