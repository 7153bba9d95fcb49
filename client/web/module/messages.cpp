#include "messages.hpp"

#include <utility>

#include "isostep/steady_clock.hpp"
#include "isostep/wire.hpp"

namespace isostep::web {
namespace {

using std::chrono::milliseconds;

struct Prediction {
    std::optional<std::uint32_t> max_ticks{};
    std::optional<std::uint32_t> budget_ms{};
    std::optional<std::uint32_t> smoothing_ms{};
    std::optional<float> max_smoothed_m{};

    static constexpr auto fields() {
        using R = Prediction;
        return FieldList{field(1, "max_ticks", &R::max_ticks), field(2, "budget_ms", &R::budget_ms),
                         field(3, "smoothing_ms", &R::smoothing_ms),
                         field(4, "max_smoothed_m", &R::max_smoothed_m)};
    }
};

/// The members that it adds stand for those of its base that have no wire form.
struct Options : SessionOptions {
    std::optional<Prediction> predicts{};
    std::optional<std::uint32_t> reconnect_timeout_ms{};
    std::optional<std::uint32_t> silence_timeout_ms{};

    static constexpr auto fields() {
        using R = Options;
        return FieldList{field(1, "world_id", &R::world_id),
                         field(2, "seat_id", &R::seat_id),
                         field(3, "spectator", &R::spectator),
                         field(4, "kind", &R::kind),
                         field(5, "player_id", &R::player_id),
                         field(6, "prediction", &R::predicts),
                         field(7, "view", &R::view),
                         field(8, "may_become_thin", &R::may_become_thin),
                         field(9, "ready_when_loaded", &R::ready_when_loaded),
                         field(10, "resume_token", &R::resume_token),
                         field(11, "reconnect_timeout_ms", &R::reconnect_timeout_ms),
                         field(12, "silence_timeout_ms", &R::silence_timeout_ms),
                         field(13, "labels", &R::labels),
                         field(14, "events", &R::events),
                         field(15, "hash_interval_ticks", &R::hash_interval_ticks),
                         field(16, "input_lead_ticks", &R::input_lead_ticks)};
    }
};

void override_time(Duration& time, std::optional<std::uint32_t> given_ms) {
    time = given_ms ? milliseconds(*given_ms) : time;
}

double in_ms(Duration time) { return std::chrono::duration<double, std::milli>(time).count(); }

/// A message that is written field by field, for a type that has no field list.
class Message {
public:
    template <class T>
    Message& add(std::uint32_t number, const T& value) {
        wire::detail::write_value(bytes_, number, value);
        return *this;
    }

    [[nodiscard]] std::string bytes() const { return bytes_; }

private:
    std::string bytes_;
};

/// Protobuf keeps 0 for an enum that is absent.
template <class Enum>
std::uint32_t from_one(Enum value) {
    return static_cast<std::uint32_t>(value) + 1;
}

std::optional<std::string> failure_of(const Status& status) {
    return status.ok()
               ? std::nullopt
               : std::optional(Message().add(1, status.code).add(2, status.to_string()).bytes());
}

std::vector<std::string> encode_each(const std::vector<TrackedEvent>& events) {
    std::vector<std::string> encoded;
    for (const TrackedEvent& each : events) {
        Message message;
        message.add(1, each.id).add(2, each.tick).add(3, from_one(each.certainty));
        message.add(4, each.is_new);
        const auto number = static_cast<std::uint32_t>(5 + each.what.index());
        std::visit([&](const auto& what) { message.add(number, what); }, each.what);
        encoded.push_back(message.bytes());
    }
    return encoded;
}

std::string body_of(const event::Loaded& it) {
    return Message().add(1, from_one(it.cause)).add(2, it.tick).add(3, to_hex(it.hash)).bytes();
}

std::string body_of(const event::Ticked& it) {
    Message message;
    message.add(1, it.tick).add(2, to_hex(it.hash)).add(3, it.events).add(4, it.omitted_events);
    return message.add(5, it.game_events).add(6, it.frame.messages).bytes();
}

std::string body_of(const event::Desynced& it) {
    Message message;
    message.add(1, it.tick).add(2, to_hex(it.server_hash)).add(3, to_hex(it.client_hash));
    return message.bytes();
}

std::string body_of(const event::Ended& it) {
    Message message;
    message.add(1, failure_of(it.status)).add(2, it.reason).add(3, it.result);
    return message.add(4, encode_each(it.events)).bytes();
}

std::string body_of(const event::Predicted& it) {
    return Message().add(1, it.tick).add(2, it.rerun_ticks).add(3, encode_each(it.events)).bytes();
}

std::string body_of(const event::PredictionLimited& it) {
    Message message;
    return message.add(1, it.window_ticks)
        .add(2, it.added_delay_ticks)
        .add(3, it.over_budget)
        .bytes();
}

std::string body_of(const event::Reconnecting& it) {
    return Message().add(1, failure_of(it.cause)).add(2, it.attempt).add(3, in_ms(it.wait)).bytes();
}

std::string body_of(event::Resumed /*it*/) { return ""; }
std::string body_of(std::monostate /*nothing*/) { return ""; }

template <IsMessage Notice>
std::string body_of(const Notice& notice) {
    return wire::encode(notice);
}

}  // namespace

Result<SessionOptions> decode_options(std::string_view bytes) {
    Result<Options> given = wire::decode<Options>(bytes);
    if (!given.ok()) {
        return given.status();
    }
    override_time(given->reconnect_timeout, given->reconnect_timeout_ms);
    override_time(given->silence_timeout, given->silence_timeout_ms);
    if (const std::optional<Prediction> asked = given->predicts) {
        PredictionOptions& prediction = given->prediction.emplace();
        prediction.max_ticks = asked->max_ticks.value_or(prediction.max_ticks);
        prediction.max_smoothed_m = asked->max_smoothed_m.value_or(prediction.max_smoothed_m);
        override_time(prediction.budget, asked->budget_ms);
        override_time(prediction.smoothing, asked->smoothing_ms);
        prediction.clock = [] { return Time(steady_now_ns()); };
    }
    return static_cast<SessionOptions&&>(*given);
}

// The fields of the message are numbered as the variant's alternatives are.
std::string encode(const SessionEvent& event) {
    const auto number = static_cast<std::uint32_t>(event.index());
    const std::string body = std::visit([](const auto& each) { return body_of(each); }, event);
    return number == 0 ? "" : Message().add(number, body).bytes();
}

std::string encode(const NetworkFigures& figures) {
    Message message;
    message.add(1, in_ms(figures.round_trip)).add(2, in_ms(figures.jitter));
    message.add(3, figures.lead_ticks).add(4, figures.input_delay_ticks);
    message.add(5, figures.rollback_ticks).add(6, figures.rollbacks).add(7, figures.reconnects);
    return message.add(8, figures.sealed_inputs).add(9, figures.missing_inputs).bytes();
}

std::string encode(const std::vector<SeatState>& seats) { return Message().add(1, seats).bytes(); }

}  // namespace isostep::web
