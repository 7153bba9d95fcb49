#include "state/save.hpp"

#include <cstring>
#include <utility>

#include "state/state.hpp"
#include "state/streaming_copy.hpp"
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

constexpr std::size_t piece_bytes = 32 * std::size_t{1024};

/// Calls `copy(offset, size)` on pieces that cover `size` bytes, on all the workers.
template <class Copy>
void for_pieces(const Workers& workers, std::size_t size, const Copy& copy) {
    workers.for_ranges(
        size / piece_bytes + 1, 1, [&](std::size_t begin, std::size_t end, auto /*worker*/) {
            copy(begin * piece_bytes, std::min(end * piece_bytes, size) - begin * piece_bytes);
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
        if (size == 0) {
            return;
        }
        // Growing has just brought the new bytes into the cache.
        const bool grows = into_->flat.size() < offset_ + size;
        if (grows) {
            into_->flat.resize(offset_ + size);
        }
        std::byte* const to = &into_->flat[std::exchange(offset_, offset_ + size)];
        if (grows || size < piece_bytes) {
            std::memcpy(to, data, size);
            return;
        }
        for_pieces(*workers_, size, [&](std::size_t first, std::size_t count) {
            copy_past_caches(to + first, static_cast<const std::byte*>(data) + first, count);
        });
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
            for_pieces(*workers_, size, [&](std::size_t first, std::size_t count) {
                std::memcpy(static_cast<std::byte*>(data) + first,
                            saved_->flat.data() + offset_ + first, count);
            });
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
