// Where and how a step runs. None of this changes a result.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace isostep {

class AssetStore;
class Rules;

/// A borrowed callable that takes a task's index. Passing one allocates nothing.
class TaskRef {
public:
    template <class Callable>
    explicit TaskRef(const Callable* callable)
        : callable_(callable), call_([](const void* self, std::uint32_t index) {
              (*static_cast<const Callable*>(self))(index);
          }) {}

    void operator()(std::uint32_t index) const { call_(callable_, index); }

private:
    const void* callable_;
    void (*call_)(const void*, std::uint32_t);
};

/// What a step forks its phases over. Derive from it to use your own threads.
class TaskSystem {
public:
    TaskSystem() = default;
    TaskSystem(const TaskSystem&) = delete;
    TaskSystem& operator=(const TaskSystem&) = delete;
    virtual ~TaskSystem() = default;

    /// How many tasks are worth running at once, the calling thread's included.
    [[nodiscard]] virtual std::uint32_t worker_count() const = 0;

    /// Calls `task(i)` once for each i below `count`, and returns when all have returned. The calls
    /// may run on any threads, at any time and in any order: no task needs another to start.
    virtual void run(std::uint32_t count, TaskRef task) = 0;
};

/// The built-in task system. Any number of threads may call `run` at once, also from within a task,
/// and each caller works through its own tasks itself unless an idle thread takes them first.
class ThreadPool final : public TaskSystem {
public:
    /// Starts `workers - 1` threads, since the caller of `run` is a worker too.
    explicit ThreadPool(std::uint32_t workers);
    /// Starts `threads` threads. For a pool whose work all arrives through `post`, that is
    /// `workers`.
    ThreadPool(std::uint32_t workers, std::uint32_t threads);
    /// Finishes every posted job first.
    ~ThreadPool() override;

    [[nodiscard]] std::uint32_t worker_count() const override;
    /// If tasks throw, the first exception is thrown from here after all have ended.
    void run(std::uint32_t count, TaskRef task) override;

    /// Queues a job that must not throw. Jobs start in order, ahead of any help with a `run`. A
    /// pool without threads runs the job at once.
    void post(std::function<void()> job);

private:
    class Crew;
    std::unique_ptr<Crew> crew_;
};

/// The instructions that the solver runs on.
enum class Simd : std::uint8_t { automatic, scalar, sse2, avx2, neon, simd128 };

/// What this build can run on this processor, narrowest first. `automatic` means the last.
std::vector<Simd> available_simd();
/// "auto", "scalar", "sse2", "avx2", "neon" or "simd128", which is WebAssembly's.
std::string_view simd_name(Simd simd);
std::optional<Simd> simd_from_name(std::string_view name);

struct Execution {
    /// Borrowed, and must outlive its use. Without one, the calling thread does all the work.
    TaskSystem* tasks = nullptr;
    Simd simd = Simd::automatic;
    /// Borrowed likewise. Without one, the world shares assets with no other, and knows only those
    /// of its scene, its snapshot and its shapes.
    AssetStore* assets = nullptr;
    /// Reads a monotonic clock, for `World::profile`. isostep/steady_clock.hpp has one. Without
    /// one, every time there is 0.
    std::uint64_t (*now_ns)() = nullptr;
    /// Borrowed likewise. Only a world whose scene names these rules runs them.
    const Rules* rules = nullptr;
};

}  // namespace isostep
