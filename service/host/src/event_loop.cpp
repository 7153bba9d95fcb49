#include "isostep/host/event_loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <optional>
#include <thread>

namespace isostep::service {

namespace asio = boost::asio;

Time steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

std::uint64_t unix_time_ms() {
    return static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch() /
                                      std::chrono::milliseconds(1));
}

struct EventLoop::Parts {
    asio::io_context context;
    asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
    std::optional<asio::signal_set> signals;
    std::thread thread{[this] { context.run(); }};
};

EventLoop::EventLoop() : parts_(std::make_unique<Parts>()) {}

EventLoop::~EventLoop() { stop(); }

void EventLoop::on_stop_signal(std::function<void(int)> handler) {
    asio::signal_set& signals = parts_->signals.emplace(parts_->context, SIGINT, SIGTERM);
    signals.async_wait(
        [&signals, handler = std::move(handler)](boost::system::error_code error, int number) {
            if (!error) {
                signals.clear();
                handler(number);
            }
        });
}

void EventLoop::stop() {
    parts_->context.stop();
    if (parts_->thread.joinable()) {
        parts_->thread.join();
    }
}

struct Timer::Parts {
    explicit Parts(asio::io_context& context) : timer(context) {}
    asio::steady_timer timer;
};

Timer::Timer(EventLoop& loop) : parts_(std::make_unique<Parts>(loop.parts_->context)) {}

Timer::~Timer() = default;

void Timer::set(Time when, std::function<void()> handler) {
    parts_->timer.expires_at(std::chrono::steady_clock::time_point(when));
    parts_->timer.async_wait([handler = std::move(handler)](boost::system::error_code error) {
        if (!error) {
            handler();
        }
    });
}

}  // namespace isostep::service
