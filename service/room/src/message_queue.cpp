#include "isostep/room/message_queue.hpp"

#include "isostep/room/over_limit.hpp"

namespace isostep::service {

std::uint64_t MessageQueue::last_sequence(SeatId seat) const {
    const auto found = senders_.find(seat);
    return found == senders_.end() ? 0 : found->second.last_sequence;
}

Status MessageQueue::push(SeatId seat, const play::NumberedMessage& message) {
    Sender& sender = senders_[seat];
    if (message.sequence <= sender.last_sequence) {
        return {};
    }
    if (message.sequence != sender.last_sequence + 1 && !sender.may_skip) {
        return {Code::invalid_argument, "sequence",
                "must be the next, " + std::to_string(sender.last_sequence + 1)};
    }
    // Those of an earlier stream may still wait.
    if (sender.waiting >= 2 * play::max_unsealed_messages) {
        return over_limit("", "too many of the seat's messages wait for a frame",
                          "max_unsealed_messages", play::max_unsealed_messages);
    }
    GameMessage queued{seat, message.data};
    if (Status status = check(queued); !status.ok()) {
        return status;
    }
    waiting_.emplace_back(std::move(queued), message.sequence);
    sender = {message.sequence, sender.waiting + 1};
    return {};
}

Result<std::uint64_t> MessageQueue::push_from_backend(std::string data) {
    GameMessage queued{0, std::move(data)};
    if (Status status = check(queued); !status.ok()) {
        return status;
    }
    if (senders_[0].waiting >= max_from_backend_) {
        return over_limit("", "too many messages wait for a frame", "max_queued_messages",
                          max_from_backend_);
    }
    ++senders_[0].waiting;
    waiting_.emplace_back(std::move(queued), 0);
    return (waiting_.size() - 1) / limits::max_messages_per_frame;
}

void MessageQueue::discard(SeatId seat) {
    if (const auto sender = senders_.find(seat);
        sender != senders_.end() && sender->second.waiting > 0) {
        std::erase_if(waiting_, [seat](const auto& each) { return each.first.seat_id == seat; });
        sender->second.waiting = 0;
    }
}

void MessageQueue::forget(SeatId seat) { senders_.erase(seat); }

std::map<SeatId, std::uint64_t> MessageQueue::fill(Frame& frame) {
    std::map<SeatId, std::uint64_t> sealed;
    for (; !waiting_.empty() && frame.messages.size() < limits::max_messages_per_frame;
         waiting_.pop_front()) {
        auto& [message, sequence] = waiting_.front();
        if (const auto sender = senders_.find(message.seat_id);
            sender != senders_.end() && sender->second.waiting > 0) {
            --sender->second.waiting;
            sealed[message.seat_id] = sequence;
        }
        frame.messages.push_back(std::move(message));
    }
    return sealed;
}

void MessageQueue::describe(Standing& standing) const {
    for (KeptSeat& seat : standing.seats) {
        if (const auto sender = senders_.find(seat.seat_id); sender != senders_.end()) {
            seat.message_sequence = sender->second.last_sequence - sender->second.waiting;
        }
    }
    for (const auto& [message, sequence] : waiting_) {
        if (message.seat_id == 0) {
            standing.messages.push_back(message);
        }
    }
}

void MessageQueue::come_back(const Standing& standing) {
    for (const KeptSeat& seat : standing.seats) {
        senders_[seat.seat_id] = {.last_sequence = seat.message_sequence, .may_skip = true};
    }
    for (const GameMessage& message : standing.messages) {
        ++senders_[0].waiting;
        waiting_.emplace_back(message, 0);
    }
}

}  // namespace isostep::service
