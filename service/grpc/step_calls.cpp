// StepWorld and BatchStepWorlds.
#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "isostep/room/over_limit.hpp"
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

/// Decodes one world's step and queues it. The world replies, unless this fails. `max_events`
/// holds if the request names none.
Status queue_step(Host& host, const v1::StepWorldRequest& request, std::uint32_t max_events,
                  const Cancelled& cancelled, const Reply<StepReport>& reply) {
    const auto world = find_world(host, request.world_id());
    if (!world.ok()) {
        return world.status();
    }
    Result<StepOrder> order = read_step(request, host.execution(), max_events);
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
    auto* const call = new CancellableCall;
    const auto reply = reply_to<StepReport>(
        call, [&response](const StepReport& report) { write(report, response); });
    host.run(
        Lane::calls,
        [&host, &request, cancelled = call->cancelled(), reply] {
            return queue_step(host, request, default_max_events, cancelled, reply);
        },
        reply);
    return call;
}

grpc::ServerUnaryReactor* start_batch_step(Host& host, const v1::BatchStepWorldsRequest& request,
                                           v1::BatchStepWorldsResponse& response) {
    auto* const call = new CancellableCall;
    const auto finish = finishing(call);
    const auto queue_all = [&host, &request, &response, cancelled = call->cancelled(), finish] {
        if (Status status = check_batch(host, request); !status.ok()) {
            return status;
        }
        for (const v1::StepWorldRequest& each : request.requests()) {
            response.add_results()->set_world_id(each.world_id());
        }
        const Finisher finisher(nullptr, [finish](void*) { finish(std::monostate{}); });
        const auto count = static_cast<std::uint32_t>(request.requests_size());
        const std::uint32_t max_events = std::max(default_max_events / std::max(count, 1U), 1U);
        // Loading snapshots is slow, so the decoding is forked too.
        const auto queue_one = [&](std::uint32_t task) {
            const int index = static_cast<int>(task);
            const Reply<StepReport> reply = reply_into(*response.mutable_results(index), finisher);
            const Status status = catch_failure([&] {
                return queue_step(host, request.requests(index), max_events, cancelled, reply);
            });
            if (!status.ok()) {
                reply(status);
            }
        };
        host.tasks(Lane::calls).run(count, TaskRef(&queue_one));
        return Status{};
    };
    host.run(Lane::calls, queue_all, finish);
    return call;
}

}  // namespace isostep::service
