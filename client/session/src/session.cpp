// A session's life, and what it sends. receive.cpp has what it does with each message.
#include "isostep/session.hpp"

#include <algorithm>
#include <utility>

namespace isostep {

Result<Session> Session::create(SessionOptions options) {
    if (options.world_id.empty()) {
        return Status{Code::invalid_argument, "world_id", "is required"};
    }
    if (options.spectator && options.seat_id != 0) {
        return Status{Code::invalid_argument, "seat_id", "must be 0 for a spectator"};
    }
    if (options.input_lead_ticks > play::max_inputs_per_request) {
        return Status{Code::invalid_argument, "input_lead_ticks",
                      "must be at most max_inputs_per_request, " +
                          std::to_string(play::max_inputs_per_request)};
    }
    const Result<EventFilter> events = EventFilter::make(options.events);
    if (!events.ok()) {
        return events.status().within("events");
    }
    Session session(std::move(options), *events);
    if (Status status = session.world_.set_execution(session.options_.execution); !status.ok()) {
        return status.within("execution");
    }
    return session;
}

Session::Session(SessionOptions options, EventFilter events)
    : options_(std::move(options)),
      events_(events),
      assets_(options_.execution.assets, options_.max_fetched_bytes) {
    options_.execution.assets = &assets_.store();
    request_.join = play::Join{.world_id = options_.world_id,
                               .seat_id = options_.seat_id,
                               .spectator = options_.spectator,
                               .kind = options_.kind,
                               .simulation_version = simulation_version,
                               .events = options_.events};
}

event::Ended Session::end(Status status) {
    if (phase_ != Phase::ended) {
        phase_ = Phase::ended;
        ending_.status = std::move(status);
        discard_waiting();
        request_ = {};
    }
    return ending_;
}

Status Session::set_input(const Input& input) {
    if (options_.spectator) {
        return {Code::failed_precondition, "input", "needs a seat, and a spectator has none"};
    }
    if (Status status = check(input); !status.ok()) {
        return status.within("input");
    }
    input_ = input;
    return {};
}

std::optional<std::string> Session::take_request() {
    if (phase_ == Phase::ended) {
        return std::nullopt;
    }
    add_inputs();
    assets_.add_news_to(request_);
    std::string bytes = play::encode(std::exchange(request_, {}));
    return bytes.empty() ? std::nullopt : std::optional(std::move(bytes));
}

bool Session::request_is_urgent() const {
    return request_.snapshot_request.has_value() || assets_.has_news() ||
           request_.hash_reports.size() == play::max_reports_per_request;
}

std::optional<BodyState> Session::body(BodyId id) const {
    if (is_replica()) {
        return world_.body(id);
    }
    const auto found = std::partition_point(thin_bodies_.begin(), thin_bodies_.end(),
                                            [id](const BodyState& each) { return each.id < id; });
    return found != thin_bodies_.end() && found->id == id ? std::optional(*found) : std::nullopt;
}

std::vector<BodyState> Session::bodies() const {
    return is_replica() ? world_.bodies() : thin_bodies_;
}

// A seat without an input is neutral, so every tick up to the lead gets one, during a reload or
// a wait for assets too.
void Session::add_inputs() {
    if (!has_state_ || joined_.seat_id == 0) {
        return;
    }
    const bool any_tick = options_.input_lead_ticks == 0 && joined_.clock == Clock::real_time;
    const Tick lead =
        std::clamp<Tick>(options_.input_lead_ticks, 1, Tick{joined_.max_input_lead_ticks} + 1);
    for (Tick ahead = 1; ahead <= lead; ++ahead) {
        if (const Tick tick = server_tick_ + ahead; tick > input_tick_) {
            request_.inputs.push_back(
                {.epoch = server_epoch_, .tick = any_tick ? 0 : tick, .input = input_});
            input_tick_ = tick;
        }
    }
}

Status failure_from_wire(std::uint32_t code, std::string message) {
    for (const Code known : {Code::invalid_argument, Code::not_found, Code::already_exists,
                             Code::resource_exhausted, Code::failed_precondition, Code::aborted,
                             Code::out_of_range, Code::internal, Code::data_loss}) {
        if (code == static_cast<std::uint32_t>(known)) {
            return {known, "", std::move(message)};
        }
    }
    return {Code::unavailable, "", std::move(message)};
}

}  // namespace isostep
