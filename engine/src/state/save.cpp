#include "state/save.hpp"

#include <cstring>

#include "state/state.hpp"
#include "tasks/workers.hpp"

namespace isostep {
namespace {

/// Takes composite parts apart, and hands the rest to `Copier::copy`.
template <class Copier>
class Archive {
public:
    template <class... Parts>
    void operator()(Parts&... parts) {
        (visit(parts), ...);
    }

private:
    template <class Part>
    void visit(Part& part) {
        if constexpr (requires { part.transfer(*this); }) {
            part.transfer(*this);
        } else {
            static_cast<Copier*>(this)->copy(part);
        }
    }

    Archive() = default;
    friend Copier;
};

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

/// An array of more than one piece is copied by all the workers.
void copy_bytes(void* to, const void* from, std::size_t size, const Workers& workers) {
    constexpr std::size_t piece = 32 * std::size_t{1024};
    workers.for_ranges(size / piece + 1, 1,
                       [&](std::size_t begin, std::size_t end, auto /*worker*/) {
                           const std::size_t first = begin * piece;
                           std::memcpy(static_cast<std::byte*>(to) + first,
                                       static_cast<const std::byte*>(from) + first,
                                       std::min(end * piece, size) - first);
                       });
}

class Saver : public Archive<Saver> {
public:
    Saver(SavedState& into, const Workers& workers) : into_(&into), workers_(&workers) {
        into.images.clear();
        into.shared.clear();
    }

    [[nodiscard]] std::size_t copied() const { return offset_ + copied_elsewhere_; }

    template <Plain T>
    void copy(const T& value) {
        write(&value, sizeof(T));
    }

    template <Plain T>
    void copy(const std::vector<T>& items) {
        copy(items.size());
        write(items.data(), items.size() * sizeof(T));
    }

    template <class T>
    void copy(PagedArray<T>& items) {
        copied_elsewhere_ += items.save(into_->images.emplace_back());
    }

    template <class T>
    void copy(const std::shared_ptr<const T>& immutable) {
        into_->shared.push_back(immutable);
    }

    void copy(const std::vector<SeatState>& seats) {
        into_->seats = seats;
        copied_elsewhere_ += seats.size() * sizeof(SeatState);
    }

private:
    void write(const void* data, std::size_t size) {
        if (size > 0) {
            into_->flat.resize(std::max(into_->flat.size(), offset_ + size));
            copy_bytes(&into_->flat[offset_], data, size, *workers_);
            offset_ += size;
        }
    }

    SavedState* into_;
    const Workers* workers_;
    std::size_t offset_ = 0;
    std::size_t copied_elsewhere_ = 0;
};

class Restorer : public Archive<Restorer> {
public:
    Restorer(const SavedState& saved, const Workers& workers)
        : saved_(&saved), workers_(&workers) {}

    [[nodiscard]] std::size_t copied() const { return offset_ + copied_elsewhere_; }

    template <Plain T>
    void copy(T& value) {
        read(&value, sizeof(T));
    }

    template <Plain T>
    void copy(std::vector<T>& items) {
        std::size_t size = 0;
        copy(size);
        items.resize(size);
        read(items.data(), size * sizeof(T));
    }

    template <class T>
    void copy(PagedArray<T>& items) {
        copied_elsewhere_ += items.restore(saved_->images[next_image_++]);
    }

    template <class T>
    void copy(std::shared_ptr<const T>& immutable) {
        immutable = std::static_pointer_cast<const T>(saved_->shared[next_shared_++]);
    }

    void copy(std::vector<SeatState>& seats) {
        seats = saved_->seats;
        copied_elsewhere_ += seats.size() * sizeof(SeatState);
    }

private:
    void read(void* data, std::size_t size) {
        if (size > 0) {
            copy_bytes(data, &saved_->flat[offset_], size, *workers_);
            offset_ += size;
        }
    }

    const SavedState* saved_;
    const Workers* workers_;
    std::size_t offset_ = 0;
    std::size_t next_image_ = 0;
    std::size_t next_shared_ = 0;
    std::size_t copied_elsewhere_ = 0;
};

}  // namespace

std::size_t save_state(State& state, SavedState& into, const Workers& workers) {
    into.tick = state.header.tick;
    Saver saver(into, workers);
    saver(state);
    into.assets = state.assets.shared_table();
    return saver.copied();
}

std::size_t restore_state(const SavedState& saved, State& state, const Workers& workers) {
    Restorer restorer(saved, workers);
    restorer(state);
    return restorer.copied();
}

}  // namespace isostep
