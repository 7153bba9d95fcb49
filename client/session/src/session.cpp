// What a game gives a session, and reads of it. session.hpp lists the other parts.
#include "isostep/session.hpp"

#include <algorithm>
#include <cmath>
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
    if (options.prediction && (options.prediction->max_ticks == 0 ||
                               options.prediction->max_ticks > max_prediction_ticks)) {
        return Status{Code::invalid_argument, "prediction.max_ticks",
                      "must be from 1 to " + std::to_string(max_prediction_ticks)};
    }
    if (const Status status = check(options.view); !status.ok()) {
        return status.within("view");
    }
    if (Status status = check(options.labels); !status.ok()) {
        return status;
    }
    if (options.hash_interval_ticks == 0) {
        return Status{Code::invalid_argument, "hash_interval_ticks", "must be at least 1"};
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
    request_.join = make_join();
}

event::Ended Session::end(Status status) {
    if (phase_ != Phase::ended) {
        phase_ = Phase::ended;
        ending_.status = std::move(status);
        discard_waiting();
        request_ = {};
        later_events_.clear();
        if (predictor_) {
            ending_.events = predictor_->give_up();
            predictor_.reset();
        }
        smoother_ = {};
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

Status Session::send_message(std::string data) {
    if (joined_.seat_id == 0 || phase_ == Phase::ended) {
        return {Code::failed_precondition, "", "a game message needs a seat"};
    }
    if (Status status = check(GameMessage{0, data}); !status.ok()) {
        return status;
    }
    if (messages_.size() == play::max_unsealed_messages) {
        return {Code::resource_exhausted, "",
                "too many game messages have yet to enter a frame: max_unsealed_messages is " +
                    std::to_string(play::max_unsealed_messages)};
    }
    if (now_ && !message_allowance_.spend(*now_)) {
        return {Code::resource_exhausted, "",
                "too many game messages have been sent of late: max_messages_per_s is " +
                    std::to_string(play::max_messages_per_s)};
    }
    messages_.push_back({++last_sequence_, std::move(data)});
    return {};
}

void Session::set_ready() { ready_ = request_.ready = true; }

Status Session::set_view(const play::View& view) {
    if (const Status status = check(view); !status.ok()) {
        return status.within("view");
    }
    options_.view = {options_.view.exact, view.radius, view.center, view.bytes_per_s};
    request_.view = options_.view;
    return {};
}

void Session::set_time(Time now) {
    // A game that was away for longer has read nothing meanwhile, and can blame nobody for that.
    constexpr Duration longest_look_away = std::chrono::milliseconds(100);
    const Duration elapsed = std::max(now - now_.value_or(now), Duration::zero());
    now_ = now_.value_or(now) + elapsed;
    silence_ += std::min(elapsed, longest_look_away);
    if (uses_udp()) {
        datagrams_->pass(std::min(elapsed, longest_look_away));
        // Those that went by it last may be lost.
        sent_tick_ = uses_udp() ? sent_tick_ : 0;
    }
    const double loss = uses_udp() ? datagrams_->loss() : 0;
    clock_.steer(elapsed, (loss > 0.002 ? 1 : 0) + (loss > 0.1 ? 1 : 0) + (loss > 0.2 ? 1 : 0));
    if (options_.prediction && elapsed > Duration::zero()) {
        const Duration smoothing = std::max(options_.prediction->smoothing, Duration(1));
        smoother_.fade(std::exp(-(std::chrono::duration<double>(elapsed) / smoothing)));
    }
}

NetworkFigures Session::network() const {
    NetworkFigures figures = counts_;
    figures.round_trip = clock_.round_trip();
    figures.jitter = clock_.jitter();
    figures.loss = datagrams_ ? datagrams_->loss() : 0;
    figures.uses_udp = uses_udp();
    figures.lead_ticks = steers() ? clock_.lead_ticks() : std::max(options_.input_lead_ticks, 1U);
    figures.input_delay_ticks =
        predictor_ ? predictor_->input_delay_ticks() : joined_.input_delay_ticks;
    return figures;
}

std::optional<Time> Session::deadline_of(Tick tick) const {
    return clock_.knows_schedule() ? std::optional(clock_.deadline_of(tick)) : std::nullopt;
}

std::optional<BodyState> Session::body(BodyId id) const {
    return is_replica() ? world_.body(id) : thin_.body(id);
}

std::vector<BodyState> Session::bodies() const {
    return is_replica() ? world_.bodies() : thin_.bodies();
}

const std::vector<SeatState>& Session::seats() const {
    return is_replica() ? world_.seats() : thin_.seats;
}

const std::string& Session::game_data() const {
    return is_replica() ? world_.game().data : thin_.game_data;
}

const World& Session::predicted_world() const {
    return predictor_ && predictor_->has_run() ? predictor_->world() : world_;
}

std::optional<BodyPose> Session::pose(BodyId id) const {
    const std::optional<BodyState> held =
        is_replica() ? predicted_world().body(id) : thin_.body(id);
    if (!held) {
        return std::nullopt;
    }
    return now_ ? smoother_.drawn(pose_of(*held), *now_, clock_.period()) : pose_of(*held);
}

std::vector<BodyPose> Session::poses() const {
    std::vector<BodyPose> all;
    for (const BodyState& held : is_replica() ? predicted_world().bodies() : thin_.bodies()) {
        if (held.enabled) {
            all.push_back(now_ ? smoother_.drawn(pose_of(held), *now_, clock_.period())
                               : pose_of(held));
        }
    }
    return all;
}

Status failure_from_wire(std::uint32_t code, std::string message) {
    for (const Code known :
         {Code::invalid_argument, Code::not_found, Code::already_exists, Code::resource_exhausted,
          Code::failed_precondition, Code::aborted, Code::out_of_range, Code::internal,
          Code::data_loss, Code::permission_denied, Code::unauthenticated}) {
        if (code == static_cast<std::uint32_t>(known)) {
            return {known, "", std::move(message)};
        }
    }
    return {Code::unavailable, "", std::move(message)};
}

}  // namespace isostep
