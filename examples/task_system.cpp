// A world stepped on a game's own thread pool. Its hash is that of the built-in pool.
#include <atomic>
#include <condition_variable>
#include <deque>
#include <iostream>
#include <mutex>
#include <thread>

#include "isostep/world.hpp"

namespace {

/// Stands for the pool that a game already has.
class JobQueue {
public:
    explicit JobQueue(std::uint32_t threads) {
        while (threads_.size() < threads) {
            threads_.emplace_back([this] {
                while (const std::function<void()> job = take()) {
                    job();
                }
            });
        }
    }

    ~JobQueue() {
        // An empty job ends the thread that takes it.
        for (std::size_t i = 0; i < threads_.size(); ++i) {
            post({});
        }
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    [[nodiscard]] std::size_t size() const { return threads_.size(); }

    void post(std::function<void()> job) {
        const std::lock_guard lock(mutex_);
        jobs_.push_back(std::move(job));
        posted_.notify_one();
    }

private:
    std::function<void()> take() {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [this] { return !jobs_.empty(); });
        std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        return job;
    }

    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::function<void()>> jobs_;
    std::vector<std::thread> threads_;
};

/// The caller takes tasks too, so a step never waits behind the game's other jobs.
class GameTasks final : public isostep::TaskSystem {
public:
    explicit GameTasks(JobQueue& queue) : queue_(queue) {}

    [[nodiscard]] std::uint32_t worker_count() const override {
        return static_cast<std::uint32_t>(queue_.size()) + 1;
    }

    void run(std::uint32_t count, isostep::TaskRef task) override {
        // A job may start after this call has returned. It then finds nothing left to take.
        struct Progress {
            std::atomic<std::uint32_t> taken{0};
            std::atomic<std::uint32_t> done{0};
        };
        const auto progress = std::make_shared<Progress>();
        const auto work = [=] {
            for (std::uint32_t i = progress->taken++; i < count; i = progress->taken++) {
                task(i);
                ++progress->done;
            }
        };
        for (std::uint32_t helper = 1; helper < count; ++helper) {
            queue_.post(work);
        }
        work();
        while (progress->done < count) {
            std::this_thread::yield();
        }
    }

private:
    JobQueue& queue_;
};

isostep::Hash hash_of_a_pile(isostep::TaskSystem& tasks) {
    using namespace isostep;
    Scene scene{.bodies = {{.type = BodyType::static_body, .shapes = {{Box{{50, 0.5F, 50}}}}}}};
    for (int layer = 0; layer < 4; ++layer) {
        for (int row = 0; row < 10; ++row) {
            for (int column = 0; column < 10; ++column) {
                const Position position{column + 0.3 * layer, 1.0 + layer, row + 0.4 * layer};
                scene.bodies.push_back({.position = position, .shapes = {{Sphere{0.5F}}}});
            }
        }
    }
    World world = *World::create(scene, {.tasks = &tasks});
    while (world.tick() < 60) {
        world.step();
    }
    return world.hash();
}

}  // namespace

int main() {
    JobQueue queue(3);
    GameTasks own(queue);
    isostep::ThreadPool built_in(2);
    const isostep::Hash own_hash = hash_of_a_pile(own);
    const isostep::Hash built_in_hash = hash_of_a_pile(built_in);
    std::cout << std::hex << "own pool      " << own_hash << "\nbuilt-in pool " << built_in_hash
              << "\nthe hashes " << (own_hash == built_in_hash ? "are equal\n" : "differ\n");
    return own_hash == built_in_hash ? 0 : 1;
}
