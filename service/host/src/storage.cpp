#include "isostep/host/storage.hpp"

#include <future>
#include <utility>

#include "isostep/host/event_loop.hpp"
#include "isostep/host/reply.hpp"

namespace isostep::service {
namespace {

using namespace std::chrono_literals;

/// How long a change that nobody waits for gathers others. With the commit, it is under 100 ms.
constexpr Duration gathering_time = 40ms;
constexpr Duration retry_pause = 250ms;
constexpr Duration trim_pause = 1s;
constexpr std::size_t max_lot_writes = 2048;
constexpr std::size_t max_lot_bytes = std::size_t{8} << 20U;

Status closed_status() { return {Code::unavailable, "", "the data folder has been closed"}; }

}  // namespace

void Storage::Lot::append(Lot later) {
    since = writes.empty() ? later.since : since;
    bytes += later.bytes;
    writes.insert(writes.end(), std::make_move_iterator(later.writes.begin()),
                  std::make_move_iterator(later.writes.end()));
}

Storage::Storage(DataFolder folder, DataReader reader, const ServiceLimits& limits,
                 const Warn& warn)
    : folder_(std::move(folder)),
      reader_(std::move(reader)),
      limits_(limits),
      warn_(warn),
      thread_([this] { run(); }) {}

Storage::~Storage() { close(); }

void Storage::post(std::vector<Write> writes, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (posted_.writes.empty()) {
        changed_.notify_one();
    }
    posted_.append({std::move(writes), bytes, steady_now()});
}

void Storage::when_stored(Callback callback) {
    std::unique_lock lock(mutex_);
    const bool is_stored = posted_.writes.empty() && taken_.writes.empty();
    if (is_stored || closed_) {
        lock.unlock();
        callback(is_stored ? Status{} : closed_status());
        return;
    }
    callbacks_.push_back(std::move(callback));
    changed_.notify_one();
}

Status Storage::flush() {
    const auto stored = std::make_shared<std::promise<Status>>();
    when_stored([stored](const Status& status) { stored->set_value(status); });
    return stored->get_future().get();
}

Duration Storage::lag() const {
    const Lot& oldest = taken_.writes.empty() ? posted_ : taken_;
    return oldest.writes.empty() ? Duration{} : steady_now() - oldest.since;
}

Status Storage::trouble() const {
    const std::lock_guard lock(mutex_);
    if (failure_.ok() && lag() > limits_.max_storage_lag_ms * 1ms) {
        return {Code::unavailable, "",
                "the disk is too slow (max_storage_lag_ms is " +
                    std::to_string(limits_.max_storage_lag_ms) + ")"};
    }
    return failure_;
}

bool Storage::is_backed_up() const {
    const std::lock_guard lock(mutex_);
    return posted_.writes.size() > max_lot_writes || posted_.bytes > max_lot_bytes;
}

Storage::Figures Storage::figures() const {
    const std::lock_guard lock(mutex_);
    return {lag(), posted_.bytes + taken_.bytes, size_bytes_};
}

void Storage::close() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
}

Time Storage::next_attempt() const {
    if (closing_) {
        return {};
    }
    if (!failure_.ok()) {
        return attempted_at_ + retry_pause;
    }
    if (!callbacks_.empty()) {
        return {};
    }
    return posted_.writes.empty() ? next_trim_
                                  : std::min(next_trim_, posted_.since + gathering_time);
}

void Storage::run() {
    std::unique_lock lock(mutex_);
    while (!closed_) {
        if (const Duration wait = next_attempt() - steady_now(); wait > Duration::zero()) {
            changed_.wait_for(lock, wait);
            continue;
        }
        taken_.append(std::exchange(posted_, {}));
        const std::vector<Callback> callbacks = std::exchange(callbacks_, {});
        const bool is_last = closed_ = closing_;
        const bool was_failing = !failure_.ok();
        lock.unlock();
        const Status status = commit();

        lock.lock();
        failure_ = status;
        attempted_at_ = steady_now();
        Lot stored = status.ok() ? std::exchange(taken_, {}) : Lot{};
        lock.unlock();
        if (status.ok() == was_failing) {
            warn_("", status.ok() ? "the data folder can be written again" : status.message);
        }
        for (const Callback& callback : callbacks) {
            callback(status);
        }
        if (status.ok() && !is_last) {
            trim(std::exchange(stored, {}).writes.size());
        }
        lock.lock();
    }
}

Status Storage::commit() {
    const auto write_all = [this] {
        for (const Write& write : taken_.writes) {
            write(folder_);
        }
    };
    const Status status = taken_.writes.empty()
                              ? Status{}
                              : catch_failure([&] { return folder_.transact(write_all); });
    return status.ok() ? status
                       : Status{Code::unavailable, "",
                                "the data folder cannot be written: " + status.message};
}

// It removes more than was written, so that no rate of writing outruns it.
void Storage::trim(std::size_t rows_written) {
    const Time now = steady_now();
    if (now < next_trim_ && rows_written < max_lot_writes) {
        return;
    }
    const std::uint64_t now_ms = unix_time_ms();
    const Retention retention{limits_.max_data_bytes,
                              now_ms - std::min(now_ms, limits_.max_data_age_ms)};
    bool has_more = false;
    std::uint64_t size = 0;
    const Status status = folder_.transact([&] {
        has_more = trims_ && folder_.trim(retention, max_lot_writes + 2 * rows_written);
        size = folder_.size_bytes();
    });
    next_trim_ = now + (status.ok() && has_more ? gathering_time : trim_pause);
    const std::lock_guard lock(mutex_);
    size_bytes_ = status.ok() ? size : size_bytes_;
}

}  // namespace isostep::service
