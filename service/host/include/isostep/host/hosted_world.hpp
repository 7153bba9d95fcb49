// A room with a clock and threads. It works in turns on the host's pool, one turn at a time, and a
// turn meets other threads at two points: it takes the command queue, and it publishes the result.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "isostep/host/audience.hpp"
#include "isostep/host/command_queue.hpp"
#include "isostep/host/desync_registry.hpp"
#include "isostep/host/event_loop.hpp"
#include "isostep/host/mirror.hpp"
#include "isostep/host/reply.hpp"
#include "isostep/host/scheduler.hpp"
#include "isostep/host/step_lock.hpp"
#include "isostep/room/step_run.hpp"

namespace isostep::service {

/// What a host lends its worlds. The references must outlive them.
struct Facilities {
    Scheduler& scheduler;
    EventLoop& loop;
    AssetStore& assets;
    const ServiceLimits& limits;
    /// Takes a line about a desync or a failure, on any thread.
    const std::function<void(const std::string&)>& warn;
    DesyncRegistry& desyncs;
    /// For running ticks again, on the lane of the audits.
    Execution audit_execution;
};

struct Applied {
    Tick tick = 0;
    bool queued = false;
    std::uint32_t queue_index = 0;
    CreatedIds created_ids{};
};

/// All that a snapshot, a fork or a mirror is made from.
struct WorldCopy {
    Capture capture{};
    std::shared_ptr<const CheckedScript> script{};
};

/// Set it to give up a step.
using Cancelled = std::shared_ptr<const std::atomic<bool>>;

/// Any thread may call any public function, and none of them waits for a tick. A reply comes after
/// its effect has been published, on a thread of the pool or, for a refusal, perhaps at once.
class HostedWorld : public std::enable_shared_from_this<HostedWorld> {
public:
    HostedWorld(std::string id, RoomSetup setup, const Facilities& facilities);
    /// Starts the clock, if it is to run.
    void start();

    [[nodiscard]] const std::string& id() const { return id_; }
    /// As last published.
    [[nodiscard]] WorldSummary summary() const;
    /// Calls `query` between two steps, on this thread, which waits for a step under way. Any
    /// number may run at once, but the next step waits for them. `world` is null if it has failed.
    Status read(const std::function<Status(const World* world, const AuditLog& audit)>& query);
    /// For what may take long: turns a `copy` into a world to read.
    Mirror& mirror() { return mirror_; }

    // hosted_world_calls.cpp: the backend's calls.
    void pause(const Reply<WorldSummary>& reply);
    void resume(const Reply<WorldSummary>& reply);
    void apply(CheckedBatch batch, const Reply<Applied>& reply);
    void step(StepOrder order, Cancelled cancelled, const Reply<StepReport>& reply);
    /// `finish` holds a `Finish` command.
    void finish(CheckedBatch finish, const Reply<WorldSummary>& reply);
    /// Of the last tick, unless another is given.
    void copy(const Reply<WorldCopy>& reply, std::optional<Tick> tick = {});
    /// From that tick on or, with tick 0, from the world as it is. Epoch 0 stands for any.
    void watch(const std::shared_ptr<Watcher>& watcher, Moment first = {});
    /// For a call that the room answers by itself: `act(room)` gives the result.
    template <class T, class Act>
    void ask(Act act, const Reply<T>& reply) {
        submit(
            {[this, act = std::move(act), reply](Room& room) { answer(reply, act(room)); }, reply});
    }
    void unwatch(std::shared_ptr<const Watcher> watcher);
    /// Tells everyone why, and refuses all later jobs with that status.
    void end(play::CloseReason reason, Status status, const Reply<WorldSummary>& reply);

    // The same file: a play stream's. `admit` takes the request that holds its `Join`.
    void admit(ClientId client, play::Request request, const std::shared_ptr<PlayLink>& link,
               std::optional<play::DatagramOffer> offer = {});
    void receive(ClientId client, play::Request request, const std::shared_ptr<PlayLink>& link,
                 play::Path path = play::Path::stream);
    void drop(ClientId client, play::CloseReason reason, Status status);

    /// What every call above is made of.
    void submit(Job job, Admission admission = Admission::limited);

private:
    struct WaitingStep {
        std::shared_ptr<StepOrder> order;
        Cancelled cancelled;
        Reply<StepReport> reply;
        std::optional<StepRun> run{};
    };
    struct WaitingBatch {
        std::uint32_t queue_index;
        Reply<Applied> reply;
    };

    // hosted_world.cpp: the turn.
    void wake(Time deadline);
    void start_turn(Time deadline);
    void take_turn();
    void run(const Job& job);
    Status tick_by_clock();
    Status finish_now();
    Status seal(std::vector<CheckedBatch> batches = {});
    Status continue_steps();
    Status continue_step(WaitingStep& step);
    void plan_next_turn();
    void publish(const TickRecord* tick);
    void deliver();
    void order_snapshot(Capture capture);
    void fail(const Status& cause);
    void close(play::CloseReason reason, const Status& status);
    [[nodiscard]] WorldSummary summarise() const;
    Status bring_up_to_date(Watcher& watcher, Moment first) const;

    // hosted_world_audits.cpp: desyncs.
    void serve_audits(RoomOutput& output);
    void file(FiledReport filed);

    /// Holds a reply back until the next publication.
    template <class T>
    void answer(const Reply<T>& reply, std::type_identity_t<Result<T>> result) {
        answers_.emplace_back(
            [reply, result = std::move(result)]() mutable { reply(std::move(result)); });
    }

    const std::string id_;
    const Facilities facilities_;
    CommandQueue queue_;
    Mirror mirror_;

    /// Held to change the room's world or audit log, or `failed_`, and to read them off the turn.
    StepLock step_lock_;
    Room room_;
    bool failed_ = false;

    mutable std::mutex summary_mutex_;
    WorldSummary summary_;

    // The rest belongs to the turn.
    Audience audience_;
    std::deque<WaitingStep> steps_;
    std::vector<WaitingBatch> waiting_batches_;
    std::vector<std::pair<CheckedBatch, Reply<WorldSummary>>> finishes_;
    std::vector<std::function<void()>> answers_;
    /// Why the world has ended, once it has.
    Status ending_;
    Timer timer_;
    std::optional<Time> timer_set_for_;
    Timer audit_timer_;
    std::optional<Time> audit_timer_set_for_;
    /// The registry's number of each open desync, by the room's.
    std::map<std::uint64_t, std::uint64_t> desync_numbers_;
};

}  // namespace isostep::service
