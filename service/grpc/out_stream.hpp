// The sending half of a stream: a bounded queue in front of gRPC's one write at a time.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "guard.hpp"
#include "isostep/host/backlog.hpp"
#include "isostep/host/host.hpp"
#include "unary.hpp"

namespace isostep::service {

/// How long the peer of a stream that is ending may take nothing before the call is cancelled.
inline constexpr Duration max_closing_time = std::chrono::seconds(30);

/// `Reactor` is a gRPC reactor that writes `Message`. The stream owns itself until gRPC is done
/// with it; a world may hold it for longer, and what it sends then goes nowhere. gRPC never runs a
/// reaction from within the call that starts its operation, so those calls are made under the lock.
template <class Reactor, class Message>
class OutStream : public Reactor, public std::enable_shared_from_this<OutStream<Reactor, Message>> {
public:
    // NOLINTBEGIN(readability-identifier-naming): gRPC's names, in a base that the check cannot
    // see.
    void OnWriteDone(bool ok) final {
        const std::lock_guard lock(mutex_);
        backlog_.remove(writing_->bytes, steady_now());
        writing_.reset();
        if (!ok) {
            abandon_locked();
        } else if (ending_) {
            restart_closing_time_locked();
        }
        pump_locked();
    }

    void OnCancel() final {
        const std::lock_guard lock(mutex_);
        abandon_locked();
        pump_locked();
    }

    void OnDone() final {
        std::unique_lock lock(mutex_);
        context_ = nullptr;
        const auto self = std::move(self_);
        lock.unlock();
        on_done();
    }
    // NOLINTEND(readability-identifier-naming)

protected:
    OutStream(Host& host, grpc::CallbackServerContext* context)
        : context_(context), backlog_(host.limits()), timer_(host.loop()) {}

    /// Call this once, before returning the reactor to gRPC.
    void own_self() { self_ = this->shared_from_this(); }
    /// The call is over, however it ended.
    virtual void on_done() = 0;

    /// Fails if the peer is not keeping up. Then all that waits is discarded, and `end` should
    /// follow.
    Status write(Message&& message, std::size_t bytes, std::size_t whole_bytes = 0) {
        const std::lock_guard lock(mutex_);
        if (ending_) {
            return {};
        }
        if (Status status = backlog_.add(bytes, whole_bytes, steady_now()); !status.ok()) {
            waiting_.clear();
            return status;
        }
        waiting_.push_back({std::move(message), bytes});
        pump_locked();
        return {};
    }

    void allow_for_cooking() {
        const std::lock_guard lock(mutex_);
        backlog_.allow_for_cooking(steady_now());
    }

    /// Sends what waits, then `last` if there is one, then the status. Returns false if the stream
    /// was ending already.
    bool end(grpc::Status status, std::optional<Message> last = std::nullopt) {
        const std::lock_guard lock(mutex_);
        if (ending_) {
            return false;
        }
        ending_ = std::move(status);
        last_ = std::move(last);
        restart_closing_time_locked();
        pump_locked();
        return true;
    }

    /// For a message with `size_bytes` and `data`: sends the bytes in copies of `head`, and ends.
    template <class Piece = Message>
    Status end_with_pieces(const std::string& bytes, const Piece& head = {}) {
        for (std::size_t start = 0; start < bytes.size(); start += max_piece_bytes) {
            Piece piece = head;
            piece.set_size_bytes(bytes.size());
            piece.set_data(bytes.substr(start, max_piece_bytes));
            const std::size_t size = piece.data().size();
            if (Status status = write(std::move(piece), size, bytes.size()); !status.ok()) {
                return status;
            }
        }
        end(grpc::Status::OK);
        return {};
    }

    /// Calls `start`, which starts a gRPC operation, unless it is too late for one.
    template <class Start>
    void unless_ending(const Start& start) {
        const std::lock_guard lock(mutex_);
        if (!ending_) {
            start();
        }
    }

private:
    struct Entry {
        Message message;
        std::size_t bytes;
    };

    void pump_locked() {
        if (writing_ || finished_) {
            return;
        }
        if (!waiting_.empty()) {
            writing_ = std::move(waiting_.front());
            waiting_.pop_front();
            this->StartWrite(&writing_->message);
        } else if (ending_) {
            finished_ = true;
            if (last_) {
                this->StartWriteAndFinish(&*last_, {}, *ending_);
            } else {
                this->Finish(*ending_);
            }
        }
    }

    void abandon_locked() {
        if (!finished_) {
            ending_ = grpc::Status::CANCELLED;
            waiting_.clear();
            last_.reset();
        }
    }

    void restart_closing_time_locked() {
        timer_.set(steady_now() + max_closing_time, [weak = this->weak_from_this()] {
            if (const auto self = weak.lock()) {
                self->cancel();
            }
        });
    }

    void cancel() {
        const std::lock_guard lock(mutex_);
        if (context_) {
            context_->TryCancel();
        }
    }

    std::mutex mutex_;
    /// Null once the call is done.
    grpc::CallbackServerContext* context_;
    std::shared_ptr<OutStream> self_;
    Backlog backlog_;
    std::deque<Entry> waiting_;
    std::optional<Entry> writing_;
    std::optional<Message> last_;
    std::optional<grpc::Status> ending_;
    bool finished_ = false;
    Timer timer_;
};

template <class Message>
class WriteStream : public OutStream<grpc::ServerWriteReactor<Message>, Message>, public Expiring {
public:
    void expire_after(Duration time) final {
        expiry_.set(steady_now() + time, [this, weak = this->weak_from_this()] {
            if (const auto self = weak.lock()) {
                this->end(to_grpc(expired_status()));
            }
        });
    }

protected:
    WriteStream(Host& host, grpc::CallbackServerContext* context)
        : WriteStream::OutStream(host, context), expiry_(host.loop()) {}

private:
    Timer expiry_;
};

}  // namespace isostep::service
