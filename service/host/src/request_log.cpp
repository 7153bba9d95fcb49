#include "isostep/host/request_log.hpp"

#include <algorithm>
#include <utility>

namespace isostep::service {

Status check_request_id(const std::string& id) {
    if (id.size() > max_request_id_bytes) {
        return {Code::invalid_argument, "request_id",
                "must be at most " + std::to_string(max_request_id_bytes) + " bytes"};
    }
    return {};
}

RequestLog::RequestLog(std::size_t capacity, std::vector<RequestOutcome> stored)
    : capacity_(std::max<std::size_t>(capacity, 1)) {
    std::ranges::sort(stored, {}, &RequestOutcome::number);
    for (const RequestOutcome& outcome : stored) {
        keep(outcome);
    }
}

Result<const RequestOutcome*> RequestLog::find(const std::string& id,
                                               RequestOutcome::Kind kind) const {
    if (Status status = check_request_id(id); !status.ok()) {
        return status;
    }
    const auto found = outcomes_.find(id);
    if (found != outcomes_.end() && found->second.kind != kind) {
        return Status{Code::invalid_argument, "request_id", "is that of another kind of call"};
    }
    return found == outcomes_.end() ? nullptr : &found->second;
}

void RequestLog::put(RequestOutcome outcome) {
    if (outcome.id.empty()) {
        return;
    }
    const auto earlier = outcomes_.find(outcome.id);
    const std::uint64_t last = ids_.empty() ? 0 : ids_.rbegin()->first;
    outcome.number = earlier != outcomes_.end() ? earlier->second.number : last + 1;
    keep(outcome);
    changes_.emplace_back(outcome.number % capacity_, outcome);
}

void RequestLog::keep(const RequestOutcome& outcome) {
    outcomes_[outcome.id] = outcome;
    ids_[outcome.number] = outcome.id;
    if (ids_.size() > capacity_) {
        outcomes_.erase(ids_.extract(ids_.begin()).mapped());
    }
}

std::vector<std::pair<std::uint64_t, RequestOutcome>> RequestLog::take_changes(bool all) {
    if (all) {
        changes_.clear();
        for (const auto& [id, outcome] : outcomes_) {
            changes_.emplace_back(outcome.number % capacity_, outcome);
        }
    }
    return std::exchange(changes_, {});
}

}  // namespace isostep::service
