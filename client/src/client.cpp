#include "isostep/client.hpp"

#include <algorithm>
#include <utility>

#include "address.hpp"
#include "connection.hpp"
#include "isostep/compression.hpp"
#include "isostep/sealed_channel.hpp"

namespace isostep {
namespace {

using std::chrono::milliseconds;

constexpr int max_redirects = 8;

bool is_news(const SessionEvent& event) { return !std::holds_alternative<std::monostate>(event); }

Status check(const std::string& address, const ConnectionOptions& connection) {
    const std::optional<WebAddress> web = parse_web_address(address);
    if (!web && open_grpc_stream == nullptr) {
        return {Code::invalid_argument, "address",
                "must be like ws://HOST:PORT, since this library has no gRPC"};
    }
    if (Status status = web ? Status{} : check_address(address); !status.ok()) {
        return status;
    }
    if (const Status status = check(connection.simulated_link); !status.ok()) {
        return status.within("simulated_link");
    }
    Credentials credentials = connection.credentials;
    if (web && credentials.tls && !web->tls) {
        return {Code::invalid_argument, "address", "must start with wss://, since tls is set"};
    }
    credentials.tls = web ? web->tls : credentials.tls;
    const Status status = check(credentials);
    return status.ok() ? status : status.within("credentials");
}

void fill_in(SessionOptions& options, const ConnectionOptions& connection) {
    options.has_datagrams = connection.udp;
    options.decompress = decompress;
    if (options.resume_token.empty()) {
        options.resume_token = random_bytes(play::min_resume_token_bytes);
    }
    if (options.prediction && !options.prediction->clock) {
        options.prediction->clock = steady_time;
    }
}

}  // namespace

Result<Client> Client::join(const std::string& address, SessionOptions options,
                            const ConnectionOptions& connection) {
    const PollerSlot slot{std::make_shared<Poller>()};
    slot.poller->due.resize(1);
    return join(address, std::move(options), connection, slot);
}

Result<Client> Client::join(const std::string& address, SessionOptions options,
                            const ConnectionOptions& connection, const PollerSlot& slot) {
    fill_in(options, connection);
    ConnectionOptions own = connection;
    own.credentials = tidied(own.credentials);
    std::string next = address;
    for (int redirects = 0;; ++redirects) {
        if (Status status = check(next, own); !status.ok()) {
            return status;
        }
        Result<Session> session = Session::create(options);
        if (!session.ok()) {
            return session.status();
        }
        Client client(std::move(*session), next, own, slot);
        client.await_state();
        const std::optional<play::CloseReason> reason =
            client.active() ? std::nullopt : client.session_.end({}).reason;
        if (client.active() || reason == play::CloseReason::finished) {
            return client;
        }
        if (reason != play::CloseReason::moved || redirects == max_redirects) {
            const Status& status = client.session_.status();
            return status.ok() ? Status{Code::unavailable, "", "the server closed the stream"}
                               : status;
        }
        next = client.address();
    }
}

void Client::await_state() {
    Time deadline = time_after(options_.join_timeout);
    while (active() && session_.phase() != Session::Phase::playing) {
        // A delayed spectator is sent nothing for as long as its delay.
        const play::Joined& joined = session_.joined();
        const milliseconds delay(std::int64_t{joined.delay_ticks} * 1000 /
                                 std::max(joined.tick_rate, 1U));
        const auto left = std::chrono::ceil<milliseconds>(deadline + delay - steady_time());
        if (left <= milliseconds::zero()) {
            session_.end({Code::unavailable, "",
                          "the server at " + address() + " sent no world within join_timeout, " +
                              std::to_string(options_.join_timeout.count()) + " ms"});
        }
        const std::uint64_t received = session_.asset_bytes_received();
        next_event(left);
        if (session_.asset_bytes_received() != received) {
            deadline = time_after(options_.join_timeout);
        }
    }
}

Client::Client(Session session, std::string address, ConnectionOptions options,
               const PollerSlot& slot)
    : session_(std::move(session)),
      address_(std::move(address)),
      options_(std::move(options)),
      slot_(std::make_unique<PollerSlot>(slot)),
      connection_(std::make_unique<Connection>(*slot_, address_, options_)) {}

Client::Client(Client&& other) noexcept = default;

Client::~Client() {
    if (connection_) {
        leave();
    }
}

SessionEvent Client::next_event(milliseconds timeout) {
    const Time deadline = time_after(timeout);
    while (active()) {
        std::optional<SessionEvent> event = work();
        if (!event && session_.prediction_is_due()) {
            event = session_.predict();
        }
        if (event && is_news(*event) && active()) {
            return *std::move(event);
        }
        if (!event && steady_time() >= deadline) {
            return {};
        }
        if (!event) {
            slot_->poller->wait(std::min(deadline, next_due()));
        }
    }
    connection_.reset();
    return session_.end({});
}

std::vector<SessionEvent> Client::update() {
    const Time deadline = time_after(milliseconds(50));
    std::vector<SessionEvent> events;
    const auto add = [&](SessionEvent event) {
        if (is_news(event) && active()) {
            events.push_back(std::move(event));
        }
    };
    while (active() && steady_time() < deadline) {
        std::optional<SessionEvent> event = work();
        if (!event) {
            break;
        }
        add(*std::move(event));
    }
    add(session_.predict());
    if (!active()) {
        connection_.reset();
        events.emplace_back(session_.end({}));
    }
    return events;
}

Status Client::set_input(const Input& input) {
    Status status = session_.set_input(input);
    if (status.ok() && active() && connection_) {
        session_.set_time(steady_time());
        connection_->pump();
        send_if_due();
    }
    return status;
}

Status Client::renew_token(std::string token) {
    token = tidied({.token = std::move(token)}).token;
    Status status = check(Credentials{.token = token});
    if (status.ok()) {
        options_.credentials.token = token;
        session_.renew_token(std::move(token));
    }
    return status;
}

std::optional<SessionEvent> Client::work() {
    session_.set_time(steady_time());
    if (session_.start_reconnecting()) {
        connection_ = std::make_unique<Connection>(*slot_, address(), options_);
    }
    if (connection_) {
        connection_->pump();
        bytes_received_ += connection_->take_bytes_received();
        send_if_due();
    }
    if (session_.can_catch_up()) {
        return session_.catch_up();
    }
    std::optional<SessionEvent> event = connection_ ? read() : std::nullopt;
    if (session_.phase() == Session::Phase::disconnected) {
        connection_.reset();
    }
    return event;
}

std::optional<SessionEvent> Client::read() {
    if (connection_->has_message()) {
        const LossyLink::Parcel parcel = connection_->take_message();
        SessionEvent event = parcel.path == play::Path::stream
                                 ? session_.receive(parcel.bytes)
                                 : session_.receive_datagram(parcel.bytes);
        if (session_.phase() >= Session::Phase::disconnected && !session_.moved_to().empty()) {
            address_ = address_after_move(address_, session_.moved_to());
            if (const Status status = check(address_, options_); active() && !status.ok()) {
                return session_.end(status.within("moved_to"));
            }
        }
        if (session_.joined().datagrams && session_.phase() != Session::Phase::joining) {
            connection_->open_datagrams(*session_.joined().datagrams);
        }
        return event;
    }
    if (const std::optional<Status> outcome = connection_->outcome()) {
        const Status cause = outcome->ok() ? Status{Code::unavailable, "",
                                                    "the server ended the stream without a reason"}
                                           : *outcome;
        return cause.code == Code::unavailable ? session_.disconnect(cause) : session_.end(cause);
    }
    if (session_.is_silent()) {
        return session_.disconnect(
            {Code::unavailable, "",
             "the server at " + address() + " sent nothing for silence_timeout"});
    }
    return std::nullopt;
}

Time Client::next_due() const {
    if (!active()) {
        return Time::max();
    }
    if (session_.can_catch_up() || session_.prediction_is_due()) {
        return Time::min();
    }
    // What is due may have to wait for the stream, and silence is counted only while this is awake.
    const Time now = steady_time();
    return std::min(connection_ ? connection_->next_due() : Time::max(),
                    std::clamp<Time>(session_.next_due(), now + std::chrono::microseconds(200),
                                     now + milliseconds(50)));
}

// A client that is catching up gathers its reports, and sends no input for ticks that are sealed.
void Client::send_if_due() {
    if (std::optional<std::string> datagram = session_.take_datagram()) {
        connection_->write(play::Path::datagram, *std::move(datagram));
    }
    const bool behind = session_.can_catch_up() || connection_->has_message();
    if (connection_->can_write() && (!behind || session_.request_is_urgent())) {
        if (std::optional<std::string> request = session_.take_request()) {
            connection_->write(play::Path::stream, *std::move(request));
        }
    }
}

// It waits for the server to end the call, so that the seat is free when it returns.
void Client::leave() {
    const Time deadline = time_after(options_.leave_timeout);
    session_.leave();
    while (active() && connection_ && !connection_->outcome() && steady_time() < deadline) {
        connection_->pump();
        if (connection_->can_write()) {
            std::optional<std::string> request = session_.take_request();
            connection_->write(play::Path::stream, std::move(request).value_or(""));
            connection_->close_writing();
        }
        if (connection_->has_message()) {
            connection_->take_message();
        } else if (!connection_->outcome()) {
            slot_->poller->wait(
                std::min({deadline, connection_->next_due(), steady_time() + milliseconds(5)}));
        }
    }
    connection_.reset();
    session_.end({});
}

}  // namespace isostep
