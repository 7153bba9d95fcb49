// The thread that writes the archive: a folder of self-contained files, each of which appears
// whole.
#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "isostep/host/warn.hpp"
#include "isostep/status.hpp"

namespace isostep::service {

/// Any thread may call any function.
class Archive {
public:
    static constexpr std::size_t max_waiting = 16'384;

    struct File {
        std::string name;
        /// Makes its bytes. Only `unavailable` is tried again, as a failure to write is.
        std::function<Result<std::string>()> make;
    };

    /// Makes the folder if need be. `warn` must outlive it.
    static Result<std::unique_ptr<Archive>> open(const std::filesystem::path& folder,
                                                 const Warn& warn);
    Archive(std::filesystem::path folder, const Warn& warn);
    /// Closes first.
    ~Archive();

    /// Writes them in order, and then calls `done`.
    void add(std::vector<File> files, std::function<void()> done = [] {});
    [[nodiscard]] bool has(const std::string& name) const;
    /// How many calls of `add` are not done.
    [[nodiscard]] std::size_t waiting() const;
    /// Goes on until the first failure, and takes nothing after that.
    void close();

private:
    struct Order {
        std::vector<File> files;
        std::function<void()> done;
    };

    void run();
    Status write(const Order& order) const;

    const std::filesystem::path folder_;
    const Warn& warn_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Order> orders_;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace isostep::service
