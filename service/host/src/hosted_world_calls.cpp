// The part of HostedWorld that turns each call into a job for the command queue. A job runs on the
// world's turn, which keeps the world alive, so it may hold `this`.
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

}  // namespace

void HostedWorld::pause(const Reply<WorldSummary>& reply) {
    const auto pause_room = [this, reply](Room& room) {
        room.pause();
        for (const WaitingBatch& batch : std::exchange(waiting_batches_, {})) {
            answer(batch.reply, Applied{room.audit().last_tick() + 1, true, batch.queue_index});
        }
        answer(reply, summarise());
    };
    submit({pause_room, reply});
}

void HostedWorld::resume(const Reply<WorldSummary>& reply) {
    const auto resume_room = [this, reply](Room& room) {
        if (room.clock().paused() && !steps_.empty()) {
            answer(reply, Status{Code::failed_precondition, "world_id",
                                 "the world is being stepped: wait for that call, or cancel it"});
        } else if (const Status status = room.resume(steady_now()); !status.ok()) {
            answer(reply, status);
        } else {
            answer(reply, summarise());
        }
    };
    submit({resume_room, reply});
}

void HostedWorld::apply(CheckedBatch batch, const Reply<Applied>& reply) {
    auto queue_batch = [this, reply, batch = std::move(batch)](Room& room) mutable {
        const Result<std::uint32_t> index = room.queue(std::move(batch));
        if (!index.ok()) {
            answer(reply, index.status());
        } else if (room.clock().running()) {
            waiting_batches_.push_back({*index, reply});
        } else {
            answer(reply, Applied{room.audit().last_tick() + 1, true, *index});
        }
    };
    submit({std::move(queue_batch), reply});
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
    submit({std::move(queue_step), reply});
}

void HostedWorld::finish(CheckedBatch finish, const Reply<WorldSummary>& reply) {
    submit({[this, finish = std::move(finish), reply](Room&) {
                finishes_.emplace_back(finish, reply);
            },
            reply});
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
    auto end_room = [this, reason, status = std::move(status), reply](Room& room) mutable {
        status.message +=
            "; the last tick of world " + id_ + " was " + std::to_string(room.audit().last_tick());
        close(reason, status);
        reply(summary());
    };
    // A world that has ended already has nobody left to tell.
    const auto ended = [this, reply](const Status&) { reply(summary()); };
    submit({std::move(end_room), ended}, Admission::always);
}

// A request may wait a tick in the queue, and the room is to know when it came.
void HostedWorld::admit(ClientId client, play::Request request,
                        const std::shared_ptr<PlayLink>& link,
                        std::optional<play::DatagramOffer> offer) {
    auto admit_client = [this, client, link, request = std::move(request), offer = std::move(offer),
                         arrived = steady_now()](Room& room) {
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
