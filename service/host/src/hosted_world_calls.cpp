// The part of HostedWorld that turns each call into a job for the command queue. A job runs on the
// world's turn, which keeps the world alive, so it may hold `this`.
#include <algorithm>
#include <utility>

#include "isostep/host/hosted_world.hpp"
#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

/// How a join that reached no room is told so.
play::Closed refusal(const Status& status) {
    play::CloseReason reason = play::CloseReason::refused;
    if (status.code == Code::internal) {
        reason = play::CloseReason::world_failed;
    } else if (status.code == Code::unavailable) {
        reason = play::CloseReason::server_stopping;
    }
    return {reason, static_cast<std::uint32_t>(status.code), status.to_string()};
}

Result<Applied> applied(const RequestOutcome& outcome) {
    if (outcome.failure_code != 0) {
        return Status{static_cast<Code>(outcome.failure_code), "", outcome.failure};
    }
    return Applied{outcome.tick, outcome.open, outcome.queue_index, outcome.created_ids};
}

}  // namespace

void HostedWorld::pause_room() {
    room_.pause();
    for (const WaitingBatch& batch : std::exchange(waiting_batches_, {})) {
        settle(batch, room_.audit().last_tick() + 1, nullptr);
    }
}

void HostedWorld::pause(const Reply<WorldSummary>& reply) {
    order(
        [this](Room& /*room*/) {
            pause_room();
            marks_.stalled = false;
            return summarise();
        },
        reply);
}

void HostedWorld::resume(const Reply<WorldSummary>& reply, bool takes_ownership) {
    const auto resume_room = [this, takes_ownership](Room& room) -> Status {
        if (room.clock().paused() && !steps_.empty()) {
            return {Code::failed_precondition, "world_id",
                    "the world is being stepped: wait for that call, or cancel it"};
        }
        if (takes_ownership && (marks_.move.stage == Move::Stage::left ||
                                marks_.move.stage == Move::Stage::arriving)) {
            marks_.move = {};
            mind_holds();
            return {};
        }
        if (!hold_.empty() && storage_trouble().ok() && check_can_host(room.world()).ok()) {
            hold_.clear();
            scribe_.wake(room);
            if (room.clock().options().kind == Clock::manual) {
                return {};
            }
        }
        const Status status = check_can_change();
        return status.ok() ? room.resume(steady_now()) : status;
    };
    submit({[this, resume_room, reply](Room& room) {
                const Status status = resume_room(room);
                acknowledge(reply, status.ok() ? Result(summarise()) : status);
            },
            reply});
}

void HostedWorld::apply(CheckedBatch batch, const Reply<Applied>& reply, std::string request_id) {
    change({[this, reply, batch = std::move(batch), id = std::move(request_id)](
                Room& /*room*/) mutable { queue_batch(std::move(batch), reply, id); },
            reply});
}

void HostedWorld::queue_batch(CheckedBatch batch, const Reply<Applied>& reply,
                              const std::string& request_id) {
    const Result<const RequestOutcome*> earlier =
        requests_.find(request_id, RequestOutcome::Kind::batch);
    if (!earlier.ok() || *earlier != nullptr) {
        acknowledge(reply, earlier.ok() ? applied(**earlier) : earlier.status());
        return;
    }
    const auto twin = request_id.empty() ? waiting_batches_.end()
                                         : std::ranges::find(waiting_batches_, request_id,
                                                             &WaitingBatch::request_id);
    const Result<std::uint32_t> index =
        twin != waiting_batches_.end() ? twin->queue_index : room_.queue(std::move(batch));
    if (!index.ok()) {
        answer(reply, index.status());
    } else if (room_.clock().running()) {
        waiting_batches_.push_back({*index, reply, request_id});
    } else {
        settle({*index, reply, request_id}, room_.audit().last_tick() + 1, nullptr);
    }
}

/// With no outcome, the batch is only queued for that tick.
void HostedWorld::settle(const WaitingBatch& batch, Tick tick, const BatchOutcome* outcome) {
    RequestOutcome settled{batch.request_id, RequestOutcome::Kind::batch, tick, outcome == nullptr,
                           batch.queue_index};
    if (outcome != nullptr && outcome->result.ok()) {
        settled.created_ids = *outcome->result;
    } else if (outcome != nullptr) {
        settled.failure_code = static_cast<std::uint32_t>(outcome->result.status().code);
        settled.failure = outcome->result.status().to_string();
    }
    acknowledge(batch.reply,
                settled.failure_code == 0 ? applied(settled) : outcome->result.status());
    requests_.put(std::move(settled));
}

void HostedWorld::send_message(std::string data, const Reply<Tick>& reply, std::string request_id) {
    const auto queue = [this, data = std::move(data),
                        id = std::move(request_id)](Room& room) -> Result<Tick> {
        const Result<const RequestOutcome*> earlier =
            requests_.find(id, RequestOutcome::Kind::message);
        if (!earlier.ok() || *earlier != nullptr) {
            return earlier.ok() ? Result((*earlier)->tick) : earlier.status();
        }
        Result<Tick> tick = room.queue_message(data);
        if (tick.ok()) {
            requests_.put({id, RequestOutcome::Kind::message, *tick});
        }
        return tick;
    };
    order(queue, reply);
}

void HostedWorld::step(StepOrder order, Cancelled cancelled, const Reply<StepReport>& reply) {
    auto queue_step = [this, reply, order = std::make_shared<StepOrder>(std::move(order)),
                       cancelled = std::move(cancelled)](Room& room) {
        if (const Status status = check_steppable(room); !status.ok()) {
            answer(reply, status);
        } else if (steps_.size() >= room.limits().max_waiting_calls) {
            answer(reply, over_limit("", "too many steps wait for the world", "max_waiting_calls",
                                     room.limits().max_waiting_calls));
        } else {
            steps_.push_back({order, cancelled, reply});
        }
    };
    change({std::move(queue_step), reply});
}

void HostedWorld::finish(CheckedBatch finish, const Reply<WorldSummary>& reply) {
    change({[this, finish = std::move(finish), reply](Room&) {
                finishes_.emplace_back(finish, reply);
            },
            reply});
}

void HostedWorld::abandon() {
    change({[this](Room& room) {
        if ((room.clock().running() || room.waiting()) && finishes_.empty()) {
            marks_.abandoned = true;
            finishes_.emplace_back(
                *CheckedBatch::make({{Finish{}}}, facilities_.assets),
                Reply<WorldSummary>([](const Result<WorldSummary>& /*summary*/) {}));
        }
    }});
}

void HostedWorld::copy(const Reply<WorldCopy>& reply, std::optional<Tick> tick) {
    const auto take_copy = [tick](Room& room) -> Result<WorldCopy> {
        const Result<Capture> capture = room.capture(tick.value_or(room.audit().last_tick()));
        if (!capture.ok()) {
            return capture.status();
        }
        return WorldCopy{*capture, room.script()};
    };
    ask(take_copy, reply);
}

Status HostedWorld::bring_up_to_date(Watcher& watcher, Moment first) const {
    const WorldSummary summary = summarise();
    const auto [epoch, first_tick] = first;
    if (epoch != 0 && epoch != summary.epoch) {
        return {Code::out_of_range, "from_epoch",
                "is not the world's, " + std::to_string(summary.epoch)};
    }
    const Tick last_tick = summary.tick;
    if (first_tick == 0 || first_tick == last_tick + 1) {
        return first_tick == 0 || room_.finished()
                   ? watcher.observe(summary, room_.world(), nullptr)
                   : Status{};
    }
    if (room_.records().at(first_tick) == nullptr) {
        return {Code::out_of_range, "from_tick", "is not held; " + room_.records().range()};
    }
    for (Tick tick = first_tick; tick < last_tick; ++tick) {
        const TickRecord& record = *room_.records().at(tick);
        const WorldState state = room_.finished() ? WorldState::running : summary.state;
        if (Status status = watcher.recall(
                {id_, state, summary.clock, summary.epoch, tick, record.hash, summary.tick_rate},
                record);
            !status.ok()) {
            return status;
        }
    }
    return watcher.observe(summary, room_.world(), room_.records().at(last_tick));
}

void HostedWorld::watch(const std::shared_ptr<Watcher>& watcher, Moment first) {
    const auto add_watcher = [this, watcher, first](Room& room) {
        const std::size_t limit = room.limits().max_watchers;
        const Status status =
            audience_.watcher_count() < limit
                ? bring_up_to_date(*watcher, first)
                : over_limit("world_id", "the world has too many watchers", "max_watchers", limit);
        if (status.ok()) {
            audience_.add(watcher);
        } else {
            watcher->close(status);
        }
    };
    submit({add_watcher, [watcher](const Status& status) { watcher->close(status); }});
}

void HostedWorld::unwatch(std::shared_ptr<const Watcher> watcher) {
    submit({[this, watcher = std::move(watcher)](Room&) { audience_.remove(watcher.get()); }},
           Admission::always);
}

void HostedWorld::end(play::CloseReason reason, Status status, const Reply<WorldSummary>& reply) {
    const bool is_destroyed = reason != play::CloseReason::server_stopping;
    // This is all for a world that has ended already, which has nobody left to tell.
    const auto sign_off = [this, is_destroyed, reply](const Status& /*ending*/) {
        if (is_destroyed) {
            scribe_.destroyed(room_);
        }
        acknowledge(reply, summary());
        send_acknowledgements();
    };
    auto end_room = [this, reason, is_destroyed, status = std::move(status),
                     sign_off](Room& room) mutable {
        status.message +=
            "; the last tick of world " + id_ + " was " + std::to_string(room.audit().last_tick());
        scribe_.note(room, nullptr, marks_, requests_);
        if (!is_destroyed) {
            scribe_.stopped(room);
        }
        close(!is_destroyed && facilities_.storage != nullptr ? play::CloseReason::server_restarting
                                                              : reason,
              status);
        sign_off(status);
    };
    asked_to_end_ = true;
    submit({std::move(end_room), sign_off}, Admission::always);
}

// A request may wait a tick in the queue, and the room is to know when it came.
void HostedWorld::admit(ClientId client, play::Request request,
                        const std::shared_ptr<PlayLink>& link,
                        std::optional<play::DatagramOffer> offer) {
    auto admit_client = [this, client, link, request = std::move(request), offer = std::move(offer),
                         arrived = steady_now()](Room& room) {
        if (!marks_.move.hold().empty()) {
            turn_away_in_move(link);
            return;
        }
        audience_.add(client, link);
        room.admit(client, request, arrived, offer);
    };
    submit(
        {std::move(admit_client), [link](const Status& status) { link->close(refusal(status)); }});
}

void HostedWorld::receive(ClientId client, play::Request request,
                          const std::shared_ptr<PlayLink>& link, play::Path path) {
    const bool urgent = request.snapshot_request || request.is_about_assets() ||
                        request.is_about_audit() || request.leave;
    auto handle_request = [client, link, path, request = std::move(request),
                           arrived = steady_now()](Room& room) {
        room.receive(client, request, arrived, path);
        link->request_handled(path);
    };
    submit({std::move(handle_request)}, urgent ? Admission::always : Admission::by_next_tick);
}

void HostedWorld::drop(ClientId client, play::CloseReason reason, Status status) {
    auto drop_client = [client, reason, status = std::move(status)](Room& room) {
        room.drop(client, reason, status);
    };
    submit({std::move(drop_client)}, Admission::always);
}

}  // namespace isostep::service
