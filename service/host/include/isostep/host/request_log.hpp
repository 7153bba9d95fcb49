// What came of a world's latest calls that had a request id, so that a repeat does not act again.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "isostep/commands.hpp"
#include "isostep/play_terms.hpp"

namespace isostep::service {

inline constexpr std::size_t max_request_id_bytes = 128;

/// A data folder stores it, so its numbers are fixed.
struct RequestOutcome {
    enum class Kind : std::uint8_t { batch = 1, step = 2, message = 3 };

    std::string id{};
    Kind kind = Kind::batch;
    /// Of the frame, or the step's last.
    Tick tick = 0;
    /// The batch was only queued, or the step has yet to reach its last tick.
    bool open = false;
    // Of a batch.
    std::uint32_t queue_index = 0;
    CreatedIds created_ids{};
    std::uint32_t failure_code = 0;
    std::string failure{};
    // Of a step.
    Tick first_tick = 0;
    Epoch epoch = 0;
    Hash hash = 0;
    /// Counts the world's from 1.
    std::uint64_t number = 0;

    static constexpr auto fields() {
        using R = RequestOutcome;
        return FieldList{field(1, "id", &R::id),
                         field(2, "kind", &R::kind),
                         field(3, "tick", &R::tick),
                         field(4, "open", &R::open),
                         field(5, "queue_index", &R::queue_index),
                         field(6, "created_ids", &R::created_ids),
                         field(7, "failure_code", &R::failure_code),
                         field(8, "failure", &R::failure),
                         field(9, "first_tick", &R::first_tick),
                         field(10, "epoch", &R::epoch),
                         field(11, "hash", &R::hash),
                         field(12, "number", &R::number)};
    }
};

Status check_request_id(const std::string& id);

class RequestLog {
public:
    RequestLog(std::size_t capacity, std::vector<RequestOutcome> stored);

    /// Null if the id is new or empty. Fails for one that is too long, or was another kind of
    /// call's.
    [[nodiscard]] Result<const RequestOutcome*> find(const std::string& id,
                                                     RequestOutcome::Kind kind) const;
    /// Replaces an earlier one of its id. Ignores one with none.
    void put(RequestOutcome outcome);
    /// Those that were put since the last call, or `all`, each with its place in a ring.
    std::vector<std::pair<std::uint64_t, RequestOutcome>> take_changes(bool all);
    [[nodiscard]] const std::map<std::string, RequestOutcome>& outcomes() const {
        return outcomes_;
    }

private:
    void keep(const RequestOutcome& outcome);

    std::size_t capacity_;
    std::map<std::string, RequestOutcome> outcomes_;
    std::map<std::uint64_t, std::string> ids_;
    std::vector<std::pair<std::uint64_t, RequestOutcome>> changes_;
};

}  // namespace isostep::service
