// ReadWorld and QueryWorld.
#include <algorithm>

#include "isostep/room/over_limit.hpp"
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

/// Reading so few takes less from a tick than saving the world would.
constexpr std::size_t max_ids_between_steps = 1024;

bool is_short(const PartSelection& parts) {
    return !parts.bodies.all && !parts.joints.all &&
           parts.bodies.ids.size() + parts.joints.ids.size() <= max_ids_between_steps;
}

/// Finishes a call with the status of `read`, which gets a copy of the world's last tick, or of the
/// one given.
void read_mirror(Host& host, const std::shared_ptr<HostedWorld>& world,
                 std::function<Status(const World&, Epoch)> read,
                 const Reply<std::monostate>& finish, std::optional<Tick> tick = {}) {
    auto work = [world, read = std::move(read), finish](const WorldCopy& copy) {
        Status status = read(*world->mirror().at(copy.capture), copy.capture.epoch);
        if (status.ok()) {
            finish(std::monostate{});
        }
        return status;
    };
    host.run_on_copy(*world, Lane::queries, std::move(work), finish, tick);
}

Status begin_read(Host& host, const v1::ReadWorldRequest& request, v1::ReadWorldResponse& response,
                  const Reply<std::monostate>& finish) {
    const auto hosted = find_world(host, request.world_id());
    const Result<PartSelection> parts = read_parts(request.bodies(), request.joints());
    if (!hosted.ok() || !parts.ok()) {
        return hosted.ok() ? parts.status() : hosted.status();
    }
    const auto read = [&response, parts](const World& world, Epoch epoch) {
        response.set_tick(world.tick());
        response.set_epoch(epoch);
        write_parts(select_parts(world, *parts), response);
        response.set_game_data(world.game().data);
        return Status{};
    };
    if (!is_short(*parts)) {
        read_mirror(host, *hosted, read, finish);
        return {};
    }
    Status status = (*hosted)->read([&](const World* world, const AuditLog& audit) {
        return world ? read(*world, audit.epoch())
                     : Status{Code::internal, "world_id", "the world has failed"};
    });
    if (status.ok()) {
        finish(std::monostate{});
    }
    return status;
}

Status answer_queries(const World& world, const v1::QueryWorldRequest& request,
                      std::size_t max_hits, const Cancelled& cancelled,
                      v1::QueryWorldResponse& response) {
    // One hit is set aside for each query, so that greedy ones cannot starve those after them.
    std::size_t spare_hits = max_hits - std::min<std::size_t>(max_hits, request.queries_size());
    for (const v1::Query& message : request.queries()) {
        if (*cancelled) {
            return {Code::aborted, "", "the call was cancelled"};
        }
        const std::size_t index = response.answers_size();
        v1::QueryAnswer& answer = *response.add_answers();
        const Result<Query> query = read_query(message);
        Result<QueryResult> result = query.ok() ? world.query(*query) : query.status();
        if (!result.ok()) {
            write(result.status().within("queries", index), *answer.mutable_error());
            continue;
        }
        if (result->hits.size() > spare_hits + 1) {
            result->hits.resize(spare_hits + 1);
            result->truncated = true;
        }
        spare_hits = spare_hits + 1 - result->hits.size();
        write(*result, *answer.mutable_result());
    }
    return {};
}

}  // namespace

grpc::ServerUnaryReactor* start_read(Host& host, grpc::CallbackServerContext* context,
                                     const v1::ReadWorldRequest& request,
                                     v1::ReadWorldResponse& response) {
    grpc::ServerUnaryReactor* const call = context->DefaultReactor();
    const auto finish = finishing(call);
    host.run(
        Lane::calls,
        [&host, &request, &response, finish] {
            return begin_read(host, request, response, finish);
        },
        finish);
    return call;
}

grpc::ServerUnaryReactor* start_query(Host& host, const v1::QueryWorldRequest& request,
                                      v1::QueryWorldResponse& response) {
    auto* const call = new CancellableCall;
    const auto finish = finishing(call);
    const ServiceLimits& limits = host.limits();
    const auto hosted = find_world(host, request.world_id());
    if (!hosted.ok()) {
        finish(hosted.status());
    } else if (static_cast<std::size_t>(request.queries_size()) > limits.max_queries_per_call) {
        finish(over_limit("queries", "has too many elements", "max_queries_per_call",
                          limits.max_queries_per_call));
    } else {
        const auto read = [&limits, &request, &response, cancelled = call->cancelled()](
                              const World& world, Epoch epoch) {
            response.set_tick(world.tick());
            response.set_epoch(epoch);
            return answer_queries(world, request, limits.max_hits_per_call, cancelled, response);
        };
        read_mirror(host, *hosted, read, finish,
                    request.has_tick() ? std::optional(request.tick()) : std::nullopt);
    }
    return call;
}

}  // namespace isostep::service
