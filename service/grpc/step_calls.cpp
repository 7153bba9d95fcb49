// StepWorld and BatchStepWorlds.
#include <atomic>
#include <string_view>
#include <unordered_set>

#include "isostep/room/over_limit.hpp"
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

/// A unary call that lets its steps see when it is cancelled, or its deadline passes.
class StepCall final : public grpc::ServerUnaryReactor {
public:
    [[nodiscard]] Cancelled cancelled() const { return cancelled_; }
    void OnCancel() override { *cancelled_ = true; }
    void OnDone() override { delete this; }

private:
    std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
};

/// Decodes one world's step and queues it. The world replies, unless this fails.
Status queue_step(Host& host, const v1::StepWorldRequest& request, const Cancelled& cancelled,
                  const Reply<StepReport>& reply) {
    const auto world = find_world(host, request.world_id());
    if (!world.ok()) {
        return world.status();
    }
    Result<StepOrder> order = read_step(request, host.execution());
    if (!order.ok()) {
        return order.status();
    }
    (*world)->step(*std::move(order), cancelled, reply);
    return {};
}

Status check_batch(const Host& host, const v1::BatchStepWorldsRequest& request) {
    const std::size_t limit = host.limits().max_worlds;
    if (static_cast<std::size_t>(request.requests_size()) > limit) {
        return over_limit("requests", "has too many elements", "max_worlds", limit);
    }
    std::unordered_set<std::string_view> seen;
    for (const v1::StepWorldRequest& each : request.requests()) {
        if (!seen.insert(each.world_id()).second) {
            return Status{Code::invalid_argument, "world_id", "is that of an earlier request"}
                .within("requests", seen.size());
        }
    }
    return {};
}

/// Finishes a batch's call when the last that shares it lets go, which a reply does on answering.
using Finisher = std::shared_ptr<void>;

/// The reply of one world of a batch.
Reply<StepReport> reply_into(v1::StepResult& result, Finisher finisher) {
    return Reply<StepReport>(
        [&result, finisher = std::move(finisher)](const Result<StepReport>& report) {
            const Status status = catch_failure([&] {
                if (report.ok()) {
                    write(*report, *result.mutable_response());
                }
                return report.status();
            });
            if (!status.ok()) {
                write(status, *result.mutable_error());
            }
        });
}

}  // namespace

grpc::ServerUnaryReactor* start_step(Host& host, const v1::StepWorldRequest& request,
                                     v1::StepWorldResponse& response) {
    auto* const call = new StepCall;
    const auto reply = reply_to<StepReport>(
        call, [&response](const StepReport& report) { write(report, response); });
    host.run([&host, &request, cancelled = call->cancelled(),
              reply] { return queue_step(host, request, cancelled, reply); },
             reply);
    return call;
}

grpc::ServerUnaryReactor* start_batch_step(Host& host, const v1::BatchStepWorldsRequest& request,
                                           v1::BatchStepWorldsResponse& response) {
    auto* const call = new StepCall;
    const auto finish = reply_to<std::monostate>(call, [](std::monostate) {});
    const auto queue_all = [&host, &request, &response, cancelled = call->cancelled(), finish] {
        if (Status status = check_batch(host, request); !status.ok()) {
            return status;
        }
        for (const v1::StepWorldRequest& each : request.requests()) {
            response.add_results()->set_world_id(each.world_id());
        }
        const Finisher finisher(nullptr, [finish](void*) { finish(std::monostate{}); });
        // Loading snapshots is slow, so the decoding is forked too.
        const auto queue_one = [&](std::uint32_t task) {
            const int index = static_cast<int>(task);
            const Reply<StepReport> reply = reply_into(*response.mutable_results(index), finisher);
            const Status status = catch_failure(
                [&] { return queue_step(host, request.requests(index), cancelled, reply); });
            if (!status.ok()) {
                reply(status);
            }
        };
        host.execution().tasks->run(static_cast<std::uint32_t>(request.requests_size()),
                                    TaskRef(&queue_one));
        return Status{};
    };
    host.run(queue_all, finish);
    return call;
}

}  // namespace isostep::service
