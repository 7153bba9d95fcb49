// A handle is a number in a table, so a stale or made-up one is found out and never followed.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "boundary.hpp"

namespace isostep::c {

/// Says whether a call is at work on an object.
using Turn = std::atomic<bool>;

/// An object for the length of one call. `Object::turn` gives its `Turn`.
template <class Object>
class Held {
public:
    Held(std::shared_ptr<Object> object, const char* name) : object_(std::move(object)) {
        if (object_->turn().exchange(true)) {
            refuse(Code::failed_precondition, name,
                   "is in use, on another thread or by the call that runs these rules");
        }
    }

    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() { object_->turn() = false; }

    Object* operator->() const { return object_.get(); }
    Object& operator*() const { return *object_; }

private:
    std::shared_ptr<Object> object_;
};

/// Counts for every table, so that a handle of one kind is never one of another.
inline std::uintptr_t next_handle_number() {
    static std::atomic<std::uintptr_t> last = 0;
    return ++last;
}

template <class Handle, class Object>
class Table {
public:
    explicit Table(const char* name) : name_(name) {}

    Handle* add(std::shared_ptr<Object> object) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed.
        auto* const handle = reinterpret_cast<Handle*>(next_handle_number());
        const std::lock_guard lock(mutex_);
        objects_.emplace(handle, std::move(object));
        return handle;
    }

    Held<Object> hold(Handle* handle) {
        const std::lock_guard lock(mutex_);
        const auto found = objects_.find(handle);
        if (found == objects_.end()) {
            refuse(Code::invalid_argument, name_,
                   handle == nullptr ? "must not be NULL" : "has been destroyed, or is no handle");
        }
        return {found->second, name_};
    }

    /// The object goes once nobody holds it, and never under the lock.
    void remove(Handle* handle) {
        std::unique_lock lock(mutex_);
        const auto node = objects_.extract(handle);
        lock.unlock();
    }

private:
    const char* name_;
    std::mutex mutex_;
    std::unordered_map<Handle*, std::shared_ptr<Object>> objects_;
};

}  // namespace isostep::c
