// The part of HostedWorld that minds the disk. A tick only posts its changes. What waits for them
// is a call's reply, a result, and a manual step that is outrunning the disk. For the last two the
// turn is left open, so that jobs gather in the queue, and it holds no thread meanwhile.
#include <utility>

#include "isostep/host/hosted_world.hpp"

namespace isostep::service {

std::optional<WorldNumber> HostedWorld::stored_number() const {
    return facilities_.storage != nullptr ? std::optional(scribe_.number()) : std::nullopt;
}

void HostedWorld::store_start() {
    if (!hold_.empty() || !summary().failure.empty()) {
        scribe_.keep_dormant(summary());
    }
    scribe_.note(room_, nullptr, marks_, requests_);
    if (room_.finished()) {
        stored_finish_ = {room_.audit().epoch(), room_.audit().last_tick()};
    }
}

Status HostedWorld::storage_trouble() const {
    return facilities_.storage != nullptr ? facilities_.storage->trouble() : Status{};
}

Status HostedWorld::check_can_change() const {
    const std::string why = hold();
    if (why.empty()) {
        return storage_trouble();
    }
    return {
        marks_.move.stage == Move::Stage::leaving ? Code::unavailable : Code::failed_precondition,
        "world_id", "the world is held, since " + why};
}

void HostedWorld::change(Job job) {
    auto checked = [this, run = std::move(job.run), refuse = job.refuse](Room& room) {
        if (const Status status = check_can_change(); status.ok()) {
            run(room);
        } else {
            answers_.emplace_back([refuse, status] { refuse(status); });
        }
    };
    submit({std::move(checked), std::move(job.refuse)});
}

void HostedWorld::stall() {
    if (room_.deadline()) {
        pause_room();
        marks_.stalled = true;
    }
}

void HostedWorld::mind_holds() {
    const bool is_failing = !storage_trouble().ok();
    if (is_failing || !marks_.move.hold().empty()) {
        stall();
    } else if (std::exchange(marks_.stalled, false)) {
        static_cast<void>(room_.resume(steady_now()));
    }
    if (is_failing && marks_.stalled && !awaits_storage_.exchange(true)) {
        facilities_.storage->when_stored([self = shared_from_this()](const Status& /*stored*/) {
            self->awaits_storage_ = false;
            self->wake(steady_now());
        });
    }
}

bool HostedWorld::store(const TickRecord* tick) {
    marks_.abandoned = marks_.abandoned && (room_.finished() || !finishes_.empty());
    {
        const std::lock_guard lock(step_lock_);
        scribe_.note(room_, tick, marks_, requests_);
    }
    withholding_ = facilities_.storage != nullptr && room_.finished() &&
                   stored_finish_ != Moment{room_.audit().epoch(), room_.audit().last_tick()};
    if (withholding_ && tick != nullptr) {
        withheld_tick_ = *tick;
    }
    return !withholding_;
}

bool HostedWorld::must_wait_for_storage() const {
    return ending_.ok() && facilities_.storage != nullptr &&
           (withholding_ || (!steps_.empty() && facilities_.storage->is_backed_up()));
}

void HostedWorld::await_storage() {
    facilities_.storage->when_stored([self = shared_from_this()](const Status& stored) {
        self->facilities_.scheduler.run_by(steady_now(), [self, stored] { self->go_on(stored); });
    });
}

void HostedWorld::go_on(const Status& stored) {
    if (withholding_ && stored.ok()) {
        stored_finish_ = {room_.audit().epoch(), room_.audit().last_tick()};
        attempt([this] {
            const std::optional<TickRecord> tick = std::exchange(withheld_tick_, std::nullopt);
            withholding_ = false;
            announce(tick ? &*tick : nullptr);
            return Status{};
        });
    } else if (withholding_) {
        for (const Storage::Callback& acknowledgement : std::exchange(acknowledgements_, {})) {
            acknowledgement(stored);
        }
    }
    withholding_ && !asked_to_end_ ? await_storage() : plan_next_turn();
}

// Writing a large reply would hold up the next commit, so that is done aside.
void HostedWorld::send_acknowledgements() {
    if (acknowledgements_.empty()) {
        return;
    }
    const auto send = [all = std::make_shared<std::vector<Storage::Callback>>(
                           std::exchange(acknowledgements_, {}))](const Status& stored) {
        for (const Storage::Callback& acknowledgement : *all) {
            acknowledgement(stored);
        }
    };
    if (facilities_.storage == nullptr) {
        send({});
        return;
    }
    facilities_.storage->when_stored(
        [&scheduler = facilities_.scheduler, send](const Status& stored) {
            scheduler.run_aside(Lane::calls, [send, stored] { send(stored); });
        });
}

}  // namespace isostep::service
