// The thread that writes the data folder. Worlds hand it their changes and go on, and it commits
// those of all worlds together, so the disk's flushes do not grow with their number.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "isostep/data_folder.hpp"
#include "isostep/host/warn.hpp"
#include "isostep/room/time.hpp"
#include "isostep/service_limits.hpp"

namespace isostep::service {

/// Any thread may call any function. Nothing that it is given is dropped: after a failure it tries
/// again, until it is closed.
class Storage {
public:
    /// It may be run more than once.
    using Write = std::function<void(DataFolder&)>;
    using Callback = std::function<void(const Status&)>;

    struct Figures {
        /// The age of the oldest change that is not on the disk.
        Duration lag{};
        std::size_t unstored_bytes = 0;
        std::uint64_t size_bytes = 0;
    };

    /// The references must outlive it.
    Storage(DataFolder folder, DataReader reader, const ServiceLimits& limits, const Warn& warn);
    /// Closes first.
    ~Storage();

    [[nodiscard]] const DataReader& reader() const { return reader_; }

    /// They are stored whole or not at all, and after all that came before. `bytes` is about their
    /// size.
    void post(std::vector<Write> writes, std::size_t bytes = 0);
    /// Calls it once all that has been posted is on the disk, or when the next try at that fails.
    /// It must not block.
    void when_stored(Callback callback);
    /// Waits for the same.
    Status flush();

    /// Why changes are not reaching the disk, if they are not.
    [[nodiscard]] Status trouble() const;
    /// What can wait should, or it would delay the others' commits.
    [[nodiscard]] bool is_backed_up() const;
    [[nodiscard]] Figures figures() const;

    /// Until then it removes nothing.
    void start_trimming() { trims_ = true; }
    /// Tries once more, and takes nothing after that.
    void close();

private:
    struct Lot {
        std::vector<Write> writes{};
        std::size_t bytes = 0;
        /// When its first was posted.
        Time since{};

        void append(Lot later);
    };

    void run();
    [[nodiscard]] Time next_attempt() const;
    Status commit();
    void trim(std::size_t rows_written);
    [[nodiscard]] Duration lag() const;

    DataFolder folder_;
    const DataReader reader_;
    const ServiceLimits& limits_;
    const Warn& warn_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Lot posted_;
    /// Being written, or to be tried again. Only the thread changes it.
    Lot taken_;
    std::vector<Callback> callbacks_;
    Status failure_;
    Time attempted_at_{};
    std::uint64_t size_bytes_ = 0;
    bool closing_ = false;
    bool closed_ = false;

    std::atomic<bool> trims_ = false;
    /// The thread's own.
    Time next_trim_{};
    std::thread thread_;
};

}  // namespace isostep::service
