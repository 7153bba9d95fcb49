// How work that ends on another thread answers its caller.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <utility>

#include "isostep/status.hpp"

namespace isostep::service {

/// A callback whose copies, between them, call it once. So whoever catches a failure can answer
/// with it, without knowing how far the work had come.
template <class T>
class Reply {
public:
    explicit Reply(std::function<void(Result<T>)> callback) : state_(std::make_shared<State>()) {
        state_->callback = std::move(callback);
    }

    void operator()(Result<T> result) const {
        if (!state_->answered.exchange(true)) {
            std::exchange(state_->callback, nullptr)(std::move(result));
        }
    }

private:
    struct State {
        std::atomic<bool> answered = false;
        std::function<void(Result<T>)> callback;
    };
    std::shared_ptr<State> state_;
};

/// Calls `work`, which returns a `Status`, and turns an exception into one too.
template <class Work>
Status catch_failure(const Work& work) {
    try {
        return work();
    } catch (const std::exception& error) {
        return {Code::internal, "", error.what()};
    } catch (...) {
        return {Code::internal, "", "an exception of unknown type"};
    }
}

}  // namespace isostep::service
