#include "web/web_port.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "web/exchange.hpp"

namespace isostep::service {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Connections that carry no call. With more, the oldest is cut off, so that idle ones cannot shut
/// a probe or a player out.
constexpr std::size_t max_strangers = 1024;

}  // namespace

class WebPort::Parts {
public:
    Parts(ListenAddress address, const TlsFiles& tls, const ServiceLimits& limits, Handler handler)
        : handler_(std::move(handler)),
          max_calls_(limits.max_connections),
          spare_bytes_(static_cast<std::int64_t>(
              std::min<std::uint64_t>(limits.max_network_bytes, std::uint64_t{1} << 62U))),
          switchboard_{nullptr, [this](std::function<void()> work) { post(std::move(work)); },
                       std::chrono::milliseconds(limits.max_join_wait_ms), &spare_bytes_},
          tls_(tls) {
        error_code last_failure;
        for (const auto& entry : tcp::resolver(context_).resolve(
                 address.bare_host(), std::to_string(address.port), tcp::resolver::passive)) {
            try {
                acceptors_.emplace_back(context_,
                                        tcp::endpoint(entry.endpoint().address(), address.port));
                address.port = acceptors_.back().local_endpoint().port();
                accept(acceptors_.back());
            } catch (const boost::system::system_error& failure) {
                // A name may stand for an IPv6 address on a machine that has none.
                if (failure.code() == asio::error::address_in_use) {
                    throw;
                }
                last_failure = failure.code();
            }
        }
        if (acceptors_.empty()) {
            throw boost::system::system_error(last_failure);
        }
        address_ = address.to_string();
        thread_ = std::thread([this] { run(); });
    }

    ~Parts() {
        end_calls({});
        context_.stop();
        thread_.join();
    }

    [[nodiscard]] const std::string& address() const { return address_; }

    void start_calls(grpc::Server& server) {
        post([this, channel = channel_to(server)] { switchboard_.channel = channel; });
    }

    void end_calls(std::chrono::milliseconds grace) {
        const auto have_ended = [this] { return !takes_calls_ && calls_.empty(); };
        post([this] {
            switchboard_.channel.reset();
            const std::lock_guard lock(mutex_);
            takes_calls_ = false;
            changed_.notify_all();
        });
        std::unique_lock lock(mutex_);
        if (!changed_.wait_for(lock, grace, have_ended)) {
            asio::post(context_, [this] { cut_calls_off(); });
            changed_.wait(lock, have_ended);
        }
    }

private:
    // A lack of memory for one connection must not end every world.
    void run() {
        while (!context_.stopped()) {
            try {
                context_.run();
            } catch (const std::bad_alloc&) {
                continue;
            }
        }
    }

    // Under the lock, so that the context is not destroyed while another thread is still in it.
    void post(std::function<void()> work) {
        const std::lock_guard lock(mutex_);
        asio::post(context_, std::move(work));
    }

    void accept(tcp::acceptor& acceptor) {
        acceptor.async_accept([this, &acceptor](error_code error, tcp::socket socket) {
            if (!error) {
                note_stranger(start_exchange(
                    WebStream(std::move(socket)), tls_, handler_,
                    [this](WebStream stream, const BeastRequest& handshake, CallTerms terms) {
                        take_call(std::move(stream), handshake, std::move(terms));
                    }));
                accept(acceptor);
                return;
            }
            // With no descriptor to spare, trying again at once would spin.
            const auto pause =
                std::make_shared<asio::steady_timer>(context_, std::chrono::milliseconds(100));
            pause->async_wait([this, &acceptor, pause](error_code /*error*/) { accept(acceptor); });
        });
    }

    void note_stranger(const std::shared_ptr<Visit>& visit) {
        strangers_.remove_if([](const auto& each) { return each.expired(); });
        if (strangers_.size() >= max_strangers) {
            strangers_.front().lock()->cut_off();
            strangers_.pop_front();
        }
        strangers_.push_back(visit);
    }

    void take_call(WebStream stream, const BeastRequest& handshake, CallTerms terms) {
        if (terms.refusal.ok() && !switchboard_.channel) {
            terms.refusal = {Code::unavailable, "", "the server is stopping"};
        } else if (terms.refusal.ok() && calls_.size() >= max_calls_) {
            terms.refusal = over_limit("", "the server is full", "max_connections", max_calls_);
        }
        if (!terms.refusal.ok()) {
            note_stranger(
                start_socket_call(std::move(stream), handshake, std::move(terms), {}, {}));
            return;
        }
        const std::uint64_t number = ++last_call_;
        std::shared_ptr<void> ticket(nullptr, [this, number](void* /*none*/) {
            const std::lock_guard lock(mutex_);
            calls_.erase(number);
            changed_.notify_all();
        });
        const std::shared_ptr<Visit> call = start_socket_call(
            std::move(stream), handshake, std::move(terms), switchboard_, std::move(ticket));
        const std::lock_guard lock(mutex_);
        calls_.emplace(number, call);
    }

    void cut_calls_off() {
        for (const auto& [number, call] : std::map(calls_)) {
            if (const std::shared_ptr<Visit> visit = call.lock()) {
                visit->cut_off();
            }
        }
    }

    const Handler handler_;
    const std::size_t max_calls_;
    std::int64_t spare_bytes_;
    std::string address_;
    Switchboard switchboard_;
    WebTls tls_;

    /// Only the port's thread changes the next two, and it takes this to.
    std::mutex mutex_;
    std::map<std::uint64_t, std::weak_ptr<Visit>> calls_;
    bool takes_calls_ = true;
    std::condition_variable changed_;

    asio::io_context context_;
    std::list<tcp::acceptor> acceptors_;
    std::list<std::weak_ptr<Visit>> strangers_;
    std::uint64_t last_call_ = 0;
    std::thread thread_;
};

Result<std::unique_ptr<WebPort>> WebPort::open(const ListenAddress& address, const TlsFiles& tls,
                                               const ServiceLimits& limits, Handler handler) {
    try {
        return std::unique_ptr<WebPort>(
            new WebPort(std::make_unique<Parts>(address, tls, limits, std::move(handler))));
    } catch (const boost::system::system_error& failure) {
        return Status{Code::unavailable, "",
                      "cannot listen on " + address.to_string() + ": " + failure.code().message()};
    }
}

WebPort::WebPort(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
WebPort::~WebPort() = default;

const std::string& WebPort::address() const { return parts_->address(); }
void WebPort::start_calls(grpc::Server& server) { parts_->start_calls(server); }
void WebPort::end_calls(std::chrono::milliseconds grace) { parts_->end_calls(grace); }

}  // namespace isostep::service
