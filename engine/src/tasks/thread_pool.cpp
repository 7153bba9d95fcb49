#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "isostep/limits.hpp"
#include "isostep/tasks.hpp"
#include "tasks/backoff.hpp"

namespace isostep {
namespace {

/// One call of `run`. It lives on its caller's stack.
struct Fork {
    TaskRef task;
    std::uint32_t count;
    /// Guarded by the crew's mutex. Task 0 is the caller's.
    std::uint32_t next = 1;
    std::atomic<std::uint32_t> finished{0};
    std::atomic<bool> failed{false};
    std::exception_ptr failure{};

    /// The fork may be gone as soon as this returns.
    void execute(std::uint32_t index) {
        try {
            task(index);
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
        finished.fetch_add(1, std::memory_order_release);
    }
};

/// The crew's mutex is held for nanoseconds, and to sleep on it would cost many microseconds.
void acquire(std::unique_lock<std::mutex>& lock) {
    for (Backoff backoff; !lock.try_lock(); backoff.wait()) {
        if (backoff.exhausted()) {
            lock.lock();
            return;
        }
    }
}

}  // namespace

class ThreadPool::Crew {
public:
    explicit Crew(std::uint32_t workers) : workers_(std::clamp(workers, 1U, limits::max_workers)) {}
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;

    ~Crew() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        wake_.notify_all();
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    /// Apart from the constructor, so that the destructor joins the others if one fails to start.
    void start(std::uint32_t threads) {
        while (threads_.size() < std::min(threads, limits::max_workers)) {
            threads_.emplace_back([this] { serve(); });
        }
    }

    [[nodiscard]] std::uint32_t workers() const { return workers_; }

    void run(std::uint32_t count, TaskRef task) {
        Fork fork{task, count};
        std::unique_lock lock(mutex_, std::defer_lock);
        if (count > 1) {
            acquire(lock);
            forks_.push_back(&fork);
            lock.unlock();
            announce(count - 1);
        }
        for (std::uint32_t index = 0; index < count;) {
            fork.execute(index);
            acquire(lock);
            index = fork.next < count ? claim(fork) : count;
            lock.unlock();
        }
        for (Backoff backoff; fork.finished.load(std::memory_order_acquire) < count;) {
            backoff.wait();
        }
        if (fork.failure) {
            std::rethrow_exception(fork.failure);
        }
    }

    void post(std::function<void()> job) {
        if (threads_.empty()) {
            job();
            return;
        }
        {
            const std::lock_guard lock(mutex_);
            jobs_.push_back(std::move(job));
        }
        announce(1);
    }

private:
    void announce(std::size_t tasks) {
        announcements_.fetch_add(1, std::memory_order_relaxed);
        for (std::size_t i = 0; i < std::min(tasks, threads_.size()); ++i) {
            wake_.notify_one();
        }
    }

    /// Needs the mutex, and a task left in the fork.
    std::uint32_t claim(Fork& fork) {
        if (fork.next + 1 == fork.count) {
            forks_.erase(std::find(forks_.begin(), forks_.end(), &fork));
        }
        return fork.next++;
    }

    void serve() {
        std::unique_lock lock(mutex_);
        // A step forks many times in a row, so a thread that has just helped spins for the next.
        bool expects_fork = false;
        while (true) {
            if (!jobs_.empty()) {
                std::function<void()> job = std::move(jobs_.front());
                jobs_.pop_front();
                lock.unlock();
                job();
                job = nullptr;
                lock.lock();
            } else if (!forks_.empty()) {
                Fork& fork = *forks_.front();
                const std::uint32_t index = claim(fork);
                lock.unlock();
                fork.execute(index);
                expects_fork = true;
                acquire(lock);
            } else if (stopping_) {
                return;
            } else if (expects_fork) {
                expects_fork = spin_for_work(lock);
            } else {
                wake_.wait(lock);
                expects_fork = false;
            }
        }
    }

    bool spin_for_work(std::unique_lock<std::mutex>& lock) {
        const std::uint32_t seen = announcements_.load(std::memory_order_relaxed);
        lock.unlock();
        Backoff backoff;
        while (announcements_.load(std::memory_order_relaxed) == seen && !backoff.exhausted()) {
            backoff.wait();
        }
        acquire(lock);
        return !backoff.exhausted();
    }

    const std::uint32_t workers_;
    std::vector<std::thread> threads_;
    std::atomic<std::uint32_t> announcements_{0};

    std::mutex mutex_;
    std::condition_variable wake_;
    /// Those with a task that nobody has claimed.
    std::vector<Fork*> forks_;
    std::deque<std::function<void()>> jobs_;
    bool stopping_ = false;
};

ThreadPool::ThreadPool(std::uint32_t workers) : ThreadPool(workers, std::max(workers, 1U) - 1) {}

ThreadPool::ThreadPool(std::uint32_t workers, std::uint32_t threads)
    : crew_(std::make_unique<Crew>(workers)) {
    crew_->start(threads);
}

ThreadPool::~ThreadPool() = default;

std::uint32_t ThreadPool::worker_count() const { return crew_->workers(); }

void ThreadPool::run(std::uint32_t count, TaskRef task) { crew_->run(count, task); }

void ThreadPool::post(std::function<void()> job) { crew_->post(std::move(job)); }

}  // namespace isostep
