#include "isostep/host/desync_registry.hpp"

#include <utility>

#include "isostep/host/event_loop.hpp"
#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

constexpr std::size_t max_page_bytes = std::size_t{2} << 20U;

std::size_t own_bytes(const Evidence& evidence) {
    return evidence.snapshot.size() + evidence.frame.size() + evidence.transcript.size();
}

}  // namespace

std::uint64_t DesyncRegistry::add(DesyncReport report) {
    const std::lock_guard lock(mutex_);
    report.number = ++last_number_;
    report.unix_time_ms = unix_time_ms();
    Kept& kept = kept_[last_number_];
    kept.report = std::move(report);
    count(kept);
    trim();
    return last_number_;
}

void DesyncRegistry::restore(DesyncReport report) {
    const std::lock_guard lock(mutex_);
    last_number_ = report.number;
    Kept& kept = kept_[last_number_];
    kept.report = std::move(report);
    count(kept);
    trim();
}

void DesyncRegistry::complete(std::uint64_t number, Entry entry) {
    const std::lock_guard lock(mutex_);
    const auto found = kept_.find(number);
    if (found == kept_.end()) {
        return;
    }
    Kept& kept = found->second;
    entry.report.number = number;
    entry.report.unix_time_ms = kept.report.unix_time_ms;
    bytes_ -= kept.report_bytes;
    kept = {std::move(entry)};
    count(kept);
    std::erase_if(watchers_, [&](const std::shared_ptr<DesyncWatcher>& watcher) {
        const Status status = watcher->observe(kept.report);
        if (!status.ok()) {
            watcher->close(status);
        }
        return !status.ok();
    });
    trim();
}

void DesyncRegistry::count(Kept& kept) {
    kept.report_bytes = encode(kept.report).size();
    bytes_ += kept.report_bytes;
    if (kept.evidence) {
        bytes_ += own_bytes(*kept.evidence);
        for (const AssetHandle& asset : kept.evidence->assets) {
            bytes_ += asset_uses_[asset.get()]++ == 0 ? bytes_of(*asset).size() : 0;
        }
    }
}

void DesyncRegistry::drop_evidence(Kept& kept) {
    const std::shared_ptr<const Evidence> evidence = std::exchange(kept.evidence, nullptr);
    if (!evidence) {
        return;
    }
    kept.report.has_evidence = false;
    bytes_ -= own_bytes(*evidence);
    for (const AssetHandle& asset : evidence->assets) {
        if (--asset_uses_.at(asset.get()) == 0) {
            asset_uses_.erase(asset.get());
            bytes_ -= bytes_of(*asset).size();
        }
    }
}

// So that one world's flood does not push out the reports of the others.
std::uint64_t DesyncRegistry::oldest_of_noisiest_world() const {
    std::map<std::string_view, std::size_t> counts;
    for (const auto& [number, entry] : kept_) {
        ++counts[entry.report.world_id];
    }
    std::pair<std::size_t, std::uint64_t> most;
    for (const auto& [number, entry] : kept_) {
        if (const std::size_t count = counts[entry.report.world_id]; count > most.first) {
            most = {count, number};
        }
    }
    return most.second;
}

void DesyncRegistry::trim() {
    for (auto each = kept_.begin(); each != kept_.end() && bytes_ > limits_.max_evidence_bytes;
         ++each) {
        drop_evidence(each->second);
    }
    while (kept_.size() > 1 &&
           (kept_.size() > limits_.max_desyncs_kept || bytes_ > limits_.max_evidence_bytes)) {
        const auto oldest = kept_.find(oldest_of_noisiest_world());
        drop_evidence(oldest->second);
        bytes_ -= oldest->second.report_bytes;
        kept_.erase(oldest);
    }
}

Result<DesyncRegistry::Entry> DesyncRegistry::find(std::uint64_t number) const {
    const std::lock_guard lock(mutex_);
    if (const auto found = kept_.find(number); found != kept_.end()) {
        return Entry{found->second.report, found->second.evidence};
    }
    return Status{Code::not_found, "",
                  "there is no desync " + std::to_string(number) + "; the server has " +
                      (kept_.empty() ? "none"
                                     : std::to_string(kept_.begin()->first) + " to " +
                                           std::to_string(last_number_))};
}

DesyncRegistry::Page DesyncRegistry::list(const std::string& world_id, std::uint64_t first_number,
                                          std::size_t count) const {
    const std::lock_guard lock(mutex_);
    Page page;
    std::size_t bytes = 0;
    for (const auto& [number, kept] : kept_) {
        if (!world_id.empty() && kept.report.world_id != world_id) {
            continue;
        }
        ++page.total;
        if (number < first_number || page.next_number != 0) {
            continue;
        }
        if (page.reports.size() == count || bytes > max_page_bytes) {
            page.next_number = number;
        } else {
            page.reports.push_back(kept.report);
            bytes += kept.report_bytes;
        }
    }
    return page;
}

void DesyncRegistry::watch(const std::shared_ptr<DesyncWatcher>& watcher) {
    const std::lock_guard lock(mutex_);
    if (!closed_.ok()) {
        watcher->close(closed_);
    } else if (watchers_.size() >= limits_.max_watchers) {
        watcher->close(
            over_limit("", "too many watch the desyncs", "max_watchers", limits_.max_watchers));
    } else {
        watchers_.push_back(watcher);
    }
}

void DesyncRegistry::unwatch(const DesyncWatcher* watcher) {
    const std::lock_guard lock(mutex_);
    std::erase_if(watchers_, [&](const auto& each) { return each.get() == watcher; });
}

void DesyncRegistry::close(const Status& status) {
    const std::lock_guard lock(mutex_);
    closed_ = status;
    for (const auto& watcher : std::exchange(watchers_, {})) {
        watcher->close(status);
    }
}

}  // namespace isostep::service
