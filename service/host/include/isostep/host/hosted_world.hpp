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
#include "isostep/host/mirror.hpp"
#include "isostep/host/parcel.hpp"
#include "isostep/host/reply.hpp"
#include "isostep/host/scribe.hpp"
#include "isostep/host/step_lock.hpp"
#include "isostep/room/step_run.hpp"

namespace isostep::service {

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
/// its effect has been published and stored, on a thread of the pool or, for a refusal, perhaps at
/// once.
class HostedWorld : public std::enable_shared_from_this<HostedWorld> {
public:
    /// Making a new world that is stored packs its snapshot, which is slow.
    HostedWorld(std::string id, RoomSetup setup, WorldPast past, const Facilities& facilities);
    /// Posts what it starts from, before any other thread knows of it.
    void store_start();
    /// Starts the clock, if it is to run.
    void start();

    [[nodiscard]] const std::string& id() const { return id_; }
    /// Of the call that made it.
    [[nodiscard]] const std::string& request_id() const { return request_id_; }
    [[nodiscard]] const MatchSettings& match() const { return room_.match(); }
    /// Absent unless it is stored.
    [[nodiscard]] std::optional<WorldNumber> stored_number() const;
    /// Someone has a use for it.
    void touch() { touched_at_ = steady_now(); }
    [[nodiscard]] Time touched_at() const { return touched_at_; }
    [[nodiscard]] std::size_t waiting_calls() const { return queue_.waiting_calls(); }
    /// As last published.
    [[nodiscard]] WorldSummary summary() const;
    /// Calls `query` between two steps, on this thread, which waits for a step under way. Any
    /// number may run at once, but the next step waits for them. `world` is null if it has failed.
    Status read(const std::function<Status(const World* world, const AuditLog& audit)>& query);
    /// For what may take long: turns a `copy` into a world to read.
    Mirror& mirror() { return mirror_; }

    // hosted_world_calls.cpp: the backend's calls.
    void pause(const Reply<WorldSummary>& reply);
    void resume(const Reply<WorldSummary>& reply, bool takes_ownership = false);
    void apply(CheckedBatch batch, const Reply<Applied>& reply, std::string request_id = "");
    void send_message(std::string data, const Reply<Tick>& reply, std::string request_id);
    void step(StepOrder order, Cancelled cancelled, const Reply<StepReport>& reply);
    /// `finish` holds a `Finish` command.
    void finish(CheckedBatch finish, const Reply<WorldSummary>& reply);
    /// Finishes it with no result, if its clock is running or waiting.
    void abandon();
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
    /// The same for one that changes the room.
    template <class T, class Act>
    void order(Act act, const Reply<T>& reply) {
        change({[this, act = std::move(act), reply](Room& room) { acknowledge(reply, act(room)); },
                reply});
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

    // hosted_world_moves.cpp
    /// Holds it still, and gives a copy. Of one that has left already, it gives only that move.
    void depart(std::string move_id, const Reply<Departure>& reply);
    /// Replaces its move, provided that it is at the stage `from` of the one with that id, or at
    /// that of `next` already. It replies once that is stored.
    void advance_move(Move::Stage from, Move next, const Reply<WorldSummary>& reply);

    /// Succeeds only for a copy that an earlier try of the same sender has left behind, which can
    /// then no longer be settled.
    void give_way(std::string move_id, const Reply<WorldSummary>& reply);
    /// For a move that cannot be completed. Their joins are then sent on.
    void have_clients_rejoin();

    /// What every call above is made of.
    void submit(Job job, Admission admission = Admission::limited);

private:
    struct WaitingStep {
        std::shared_ptr<StepOrder> order;
        Cancelled cancelled;
        Reply<StepReport> reply;
        std::optional<StepRun> run{};
        RequestOutcome outcome{};
    };
    struct WaitingBatch {
        std::uint32_t queue_index;
        Reply<Applied> reply;
        std::string request_id;
    };

    // hosted_world.cpp: the turn.
    void wake(Time deadline);
    void start_turn(Time deadline);
    void take_turn();
    void run(const Job& job);
    /// If it fails or throws, so does the world.
    void attempt(const std::function<Status()>& work);
    Status tick_by_clock();
    Status finish_now();
    Status seal(std::vector<CheckedBatch> batches = {});
    /// Calls `seal_one` under the step lock, and times it.
    Result<TickRecord> metered(const std::function<Result<TickRecord>()>& seal_one);
    void plan_next_turn();
    void publish(const TickRecord* tick);
    void announce(const TickRecord* tick);
    void send_answers();
    void deliver();
    void order_snapshot(Capture capture);
    void fail(const Status& cause);
    void close(play::CloseReason reason, const Status& status);
    [[nodiscard]] WorldSummary summarise() const;
    // hosted_world_calls.cpp
    Status bring_up_to_date(Watcher& watcher, Moment first) const;
    void pause_room();
    void queue_batch(CheckedBatch batch, const Reply<Applied>& reply,
                     const std::string& request_id);
    void settle(const WaitingBatch& batch, Tick tick, const BatchOutcome* outcome);

    // hosted_world_steps.cpp: manual steps.
    Status continue_steps();
    Status continue_step(WaitingStep& step);
    std::optional<Result<StepReport>> begin_step(WaitingStep& step);
    void end_step(Result<StepReport> report);

    // hosted_world_storage.cpp: what waits for the disk.
    /// Submits a job that is refused while its effect could not be stored.
    void change(Job job);
    [[nodiscard]] Status storage_trouble() const;
    [[nodiscard]] Status check_can_change() const;
    /// Pauses its clock for as long as the disk is failing, or a move lasts.
    void mind_holds();
    void stall();
    void turn_away_in_move(const std::shared_ptr<PlayLink>& link);
    [[nodiscard]] std::string hold() const { return hold_.empty() ? marks_.move.hold() : hold_; }
    /// Returns whether it may be published.
    bool store(const TickRecord* tick);
    [[nodiscard]] bool must_wait_for_storage() const;
    void await_storage();
    void go_on(const Status& stored);
    void send_acknowledgements();

    // hosted_world_audits.cpp: desyncs.
    void serve_audits(RoomOutput& output);
    void file(FiledReport filed);

    /// Holds a reply back until the next publication.
    template <class T>
    void answer(const Reply<T>& reply, std::type_identity_t<Result<T>> result) {
        answers_.emplace_back(
            [reply, result = std::move(result)]() mutable { reply(std::move(result)); });
    }

    /// The same, and until all that has been noted by then is on the disk.
    template <class T>
    void acknowledge(const Reply<T>& reply, std::type_identity_t<Result<T>> result) {
        acknowledgements_.emplace_back(
            [reply, result = std::move(result)](const Status& stored) mutable {
                reply(stored.ok() || !result.ok() ? std::move(result) : stored);
            });
    }

    const std::string id_;
    const std::string request_id_;
    const Facilities facilities_;
    /// It was failed when the server started, and its room is not its own.
    const Status set_aside_;
    std::atomic<Time> touched_at_ = steady_now();
    std::atomic<bool> asked_to_end_ = false;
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
    std::vector<Storage::Callback> acknowledgements_;
    Scribe scribe_;
    RequestLog requests_;
    /// The report of the last step with a request id.
    std::optional<std::pair<std::string, StepReport>> last_step_;
    WorldMarks marks_;
    /// As in `WorldPast`.
    std::string hold_;
    /// The storage is to wake it.
    std::atomic<bool> awaits_storage_ = false;
    /// It has finished, and nothing is published until that is stored.
    bool withholding_ = false;
    std::optional<TickRecord> withheld_tick_;
    std::optional<Moment> stored_finish_;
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
