#include "isostep/client.hpp"

#include <algorithm>
#include <utility>

#include "play_stream.hpp"

namespace isostep {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr PlayStream::Deadline no_wait{};

PlayStream::Deadline after(milliseconds timeout) {
    // Longer than any wait, yet far from overflowing a clock that counts nanoseconds.
    constexpr milliseconds century = std::chrono::years(100);
    return steady_clock::now() + std::clamp(timeout, milliseconds::zero(), century);
}

}  // namespace

Result<Client> Client::join(const std::string& address, SessionOptions options,
                            const ConnectionOptions& connection) {
    if (address.empty()) {
        return Status{Code::invalid_argument, "address", "is required, as HOST:PORT"};
    }
    Result<Session> session = Session::create(std::move(options));
    if (!session.ok()) {
        return session.status();
    }
    Client client(std::move(*session), address, connection);
    PlayStream::Deadline deadline = after(connection.join_timeout);
    while (client.active() && client.session_.phase() != Session::Phase::playing) {
        const auto left = std::chrono::ceil<milliseconds>(deadline - steady_clock::now());
        if (left <= milliseconds::zero()) {
            client.session_.end({Code::unavailable, "",
                                 "the server at " + address +
                                     " sent no world within join_timeout, " +
                                     std::to_string(connection.join_timeout.count()) + " ms"});
        }
        const std::uint64_t received = client.session_.asset_bytes_received();
        client.next_event(left);
        if (client.session_.asset_bytes_received() != received) {
            deadline = after(connection.join_timeout);
        }
    }
    if (client.active()) {
        return client;
    }
    const Status& status = client.session_.status();
    return status.ok() ? Status{Code::unavailable, "", "the server closed the stream"} : status;
}

Client::Client(Session session, const std::string& address, const ConnectionOptions& connection)
    : session_(std::move(session)),
      stream_(std::make_unique<PlayStream>(address, connection.max_message_bytes)),
      leave_timeout_(connection.leave_timeout) {}

Client::Client(Client&& other) noexcept = default;

Client::~Client() { leave(); }

SessionEvent Client::next_event(milliseconds timeout) {
    const PlayStream::Deadline deadline = after(timeout);
    while (active()) {
        send_if_due();
        if (behind()) {
            SessionEvent event = session_.can_catch_up()
                                     ? session_.catch_up()
                                     : session_.receive(stream_->take_message());
            if (active() && !std::holds_alternative<std::monostate>(event)) {
                return event;
            }
        } else if (std::optional<Status> outcome = stream_->outcome()) {
            const Status cut{Code::unavailable, "", "the server ended the stream without a reason"};
            session_.end(outcome->ok() ? cut : *outcome);
        } else if (!stream_->wait(deadline)) {
            return {};
        }
    }
    stream_.reset();
    return session_.end({});
}

Status Client::set_input(const Input& input) {
    Status status = session_.set_input(input);
    if (status.ok() && active()) {
        send_if_due();
    }
    return status;
}

bool Client::behind() const { return session_.can_catch_up() || stream_->has_message(); }

// A client that is catching up gathers its reports, and sends no input for ticks that are sealed.
void Client::send_if_due() {
    while (stream_->wait(no_wait)) {
    }
    if (stream_->can_write() && (!behind() || session_.request_is_urgent())) {
        if (const std::optional<std::string> request = session_.take_request()) {
            stream_->write(*request);
        }
    }
}

// It waits for the server to end the call, so that the seat is free when it returns.
void Client::leave() {
    if (stream_ == nullptr) {
        return;
    }
    const PlayStream::Deadline deadline = after(leave_timeout_);
    while (active() && !stream_->outcome() && steady_clock::now() < deadline) {
        if (stream_->can_write()) {
            const std::optional<std::string> request = session_.take_request();
            request ? stream_->write(*request) : stream_->close_writing();
        }
        if (stream_->has_message()) {
            stream_->take_message();
        }
        stream_->wait(deadline);
    }
    stream_.reset();
    session_.end({});
}

}  // namespace isostep
