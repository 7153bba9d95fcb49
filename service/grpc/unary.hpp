// What the unary calls share. Each returns its reactor at once, and is finished by a reply. Its
// request and response live until then and no longer, so the reply is the last thing that it does.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "isostep/host/host.hpp"

namespace isostep::service {

/// Of a snapshot, an asset or a recording, in one message of a stream.
inline constexpr std::size_t max_piece_bytes = std::size_t{1} << 20U;

inline grpc::Status to_grpc(const Status& status) {
    if (status.ok()) {
        return grpc::Status::OK;
    }
    return {static_cast<grpc::StatusCode>(status.code), status.to_string()};
}

/// For work that has waited for the pool, before it starts.
inline Status check_is_wanted(const grpc::CallbackServerContext& context) {
    return context.IsCancelled()
               ? Status{Code::aborted, "", "the call was cancelled while it waited"}
               : Status{};
}

/// A call whose work can see when it is cancelled, or its deadline passes. It frees itself.
class CancellableCall final : public grpc::ServerUnaryReactor {
public:
    [[nodiscard]] Cancelled cancelled() const { return cancelled_; }
    void OnCancel() override { *cancelled_ = true; }
    void OnDone() override { delete this; }

private:
    std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
};

/// A reply that hands its value to `fill`, which writes the response, and then finishes the call.
template <class T, class Fill>
Reply<T> reply_to(grpc::ServerUnaryReactor* call, Fill fill) {
    return Reply<T>([call, fill = std::move(fill)](const Result<T>& result) {
        call->Finish(to_grpc(catch_failure([&] {
            if (result.ok()) {
                fill(*result);
            }
            return result.status();
        })));
    });
}

/// A reply that only finishes the call, whose response has been written.
inline Reply<std::monostate> finishing(grpc::ServerUnaryReactor* call) {
    return reply_to<std::monostate>(call, [](std::monostate) {});
}

/// Finishes a call with the status of `work`, which runs on the pool and writes the response.
inline grpc::ServerUnaryReactor* answer_on_pool(Host& host, grpc::CallbackServerContext* context,
                                                std::function<Status()> work,
                                                Lane lane = Lane::calls) {
    grpc::ServerUnaryReactor* const call = context->DefaultReactor();
    const auto finish = [call](const Status& status) { call->Finish(to_grpc(status)); };
    host.run(
        lane,
        [context, finish, work = std::move(work)] {
            const Status wanted = check_is_wanted(*context);
            finish(wanted.ok() ? catch_failure(work) : wanted);
            return Status{};
        },
        finish);
    return call;
}

/// The world of a request's `world_id`.
inline Result<std::shared_ptr<HostedWorld>> find_world(const Host& host, const std::string& id) {
    Result<std::shared_ptr<HostedWorld>> world = host.find(id);
    if (!world.ok()) {
        return world.status().within("world_id");
    }
    return world;
}

}  // namespace isostep::service
