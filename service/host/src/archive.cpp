#include "isostep/host/archive.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "isostep/host/reply.hpp"

namespace isostep::service {
namespace {

namespace fs = std::filesystem;

bool flush_to_disk(const fs::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    // A mounted bucket may have no such thing.
    const bool flushed = fsync(file) == 0 || errno == EINVAL;
    return close(file) == 0 && flushed;
}

Status write_whole(const fs::path& folder, const std::string& name, const std::string& bytes) {
    const fs::path partial = folder / ("." + name + ".partial");
    std::ofstream file(partial, std::ios::binary);
    if (file) {
        file << bytes;
        file.close();
    }
    if (file && flush_to_disk(partial) && rename(partial.c_str(), (folder / name).c_str()) == 0 &&
        flush_to_disk(folder)) {
        return {};
    }
    Status failure{Code::unavailable, folder.string(),
                   "cannot be written: " + std::generic_category().message(errno)};
    unlink(partial.c_str());
    return failure;
}

}  // namespace

Result<std::unique_ptr<Archive>> Archive::open(const fs::path& folder, const Warn& warn) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error && access(folder.c_str(), W_OK) != 0) {
        error = {errno, std::generic_category()};
    }
    if (error) {
        return Status{Code::unavailable, folder.string(), "cannot be written: " + error.message()};
    }
    return std::make_unique<Archive>(folder, warn);
}

Archive::Archive(fs::path folder, const Warn& warn)
    : folder_(std::move(folder)), warn_(warn), thread_([this] { run(); }) {}

Archive::~Archive() { close(); }

void Archive::add(std::vector<File> files, std::function<void()> done) {
    const std::lock_guard lock(mutex_);
    if (orders_.size() >= max_waiting) {
        warn_("", files.front().name + " is not archived: " + std::to_string(max_waiting) +
                      " others wait");
        return;
    }
    orders_.push_back({std::move(files), std::move(done)});
    changed_.notify_one();
}

bool Archive::has(const std::string& name) const {
    std::error_code error;
    return std::filesystem::exists(folder_ / name, error);
}

std::size_t Archive::waiting() const {
    const std::lock_guard lock(mutex_);
    return orders_.size();
}

void Archive::close() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
}

Status Archive::write(const Order& order) const {
    for (const File& file : order.files) {
        Status status = catch_failure([&] {
            const Result<std::string> bytes = file.make();
            return bytes.ok() ? write_whole(folder_, file.name, *bytes) : bytes.status();
        });
        if (status.code == Code::unavailable) {
            return status;
        }
        if (!status.ok()) {
            warn_("", file.name + " is not archived: " + status.to_string());
        }
    }
    order.done();
    return {};
}

void Archive::run() {
    std::unique_lock lock(mutex_);
    for (bool was_failing = false;;) {
        changed_.wait(lock, [this] { return closing_ || !orders_.empty(); });
        if (orders_.empty()) {
            return;
        }
        const Order& order = orders_.front();
        const bool is_last_try = closing_;
        lock.unlock();
        const Status status = write(order);
        lock.lock();
        if (status.ok()) {
            orders_.pop_front();
        } else if (is_last_try) {
            warn_("", std::to_string(orders_.size()) +
                          " worlds and desyncs are not archived: " + status.to_string());
            return;
        } else {
            if (!was_failing) {
                warn_("", "the archive waits: " + status.to_string());
            }
            changed_.wait_for(lock, std::chrono::seconds(1), [this] { return closing_; });
        }
        was_failing = !status.ok();
    }
}

}  // namespace isostep::service
