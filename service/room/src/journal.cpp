#include "isostep/room/journal.hpp"

#include <algorithm>
#include <utility>

namespace isostep::service {
namespace {

/// The page of a tick that one of them has.
template <class Pages>
auto page_of(const Pages& pages, Tick tick) {
    return std::prev(
        std::upper_bound(pages.begin(), pages.end(), tick,
                         [](Tick wanted, const auto& page) { return wanted < page->first_tick; }));
}

}  // namespace

std::size_t JournalPage::size_bytes() const {
    return sizeof(*this) + frames.size() + hashes.size() * (sizeof(Hash) + sizeof(std::size_t));
}

std::string_view Stretch::frame(Tick tick) const {
    const JournalPage& page = **page_of(pages, tick);
    const std::size_t index = tick - page.first_tick;
    const std::size_t begin = index == 0 ? 0 : page.ends[index - 1];
    return std::string_view(page.frames).substr(begin, page.ends.at(index) - begin);
}

Hash Stretch::hash(Tick tick) const {
    if (tick == first_tick()) {
        return checkpoints.front().hash;
    }
    const JournalPage& page = **page_of(pages, tick);
    return page.hashes.at(tick - page.first_tick);
}

Result<World> Stretch::world_at(Tick tick, const Execution& execution,
                                const std::atomic<bool>* cancelled) const {
    World world = *World::create({}, execution);
    world.restore(*std::find_if(checkpoints.rbegin(), checkpoints.rend(), [&](const Capture& each) {
                       return each.tick <= tick;
                   })->save);
    while (world.tick() < tick) {
        if (cancelled != nullptr && *cancelled) {
            return Status{Code::aborted, "", "the call was cancelled"};
        }
        const Tick next = world.tick() + 1;
        if (const Status status = world.advance(*decode_frame(frame(next))).status();
            !status.ok()) {
            return Status{
                Code::failed_precondition, "",
                "tick " + std::to_string(next) + " cannot be run again: " + status.to_string()};
        }
    }
    return world;
}

void Journal::start(Capture first) {
    open_ = {first.tick + 1};
    checkpoints_.assign(1, {0, std::move(first)});
    pages_.clear();
    page_bytes_ = 0;
}

bool Journal::append(std::string_view frame, Hash hash) {
    open_.frames += frame;
    open_.ends.push_back(open_.frames.size());
    open_.hashes.push_back(hash);
    return open_.hashes.size() == page_ticks || open_.frames.size() > max_bytes_ / 4;
}

void Journal::turn_page(Capture capture) {
    open_.frames.shrink_to_fit();
    page_bytes_ += open_.size_bytes();
    pages_.push_back(std::make_shared<const JournalPage>(std::exchange(open_, {capture.tick + 1})));

    // One lasts for twice as many pages as the greatest power of two that divides its number.
    const std::uint64_t number = checkpoints_.back().number + 1;
    checkpoints_.push_back({number, std::move(capture)});
    checkpoints_.erase(std::remove_if(checkpoints_.begin() + 1, checkpoints_.end(),
                                      [&](const Checkpoint& each) {
                                          return number - each.number >=
                                                 2 * (each.number & (~each.number + 1));
                                      }),
                       checkpoints_.end());
    while (checkpoints_.size() > 2 && is_over_limit()) {
        checkpoints_.pop_front();
        for (; pages_.front()->first_tick <= first_tick(); pages_.pop_front()) {
            page_bytes_ -= pages_.front()->size_bytes();
        }
    }
}

bool Journal::is_over_limit() const {
    std::size_t checkpoint_bytes = 0;
    for (std::size_t i = 1; i + 2 < checkpoints_.size(); ++i) {
        checkpoint_bytes += checkpoints_[i].capture.own_bytes;
    }
    return page_bytes_ > max_bytes_ || checkpoint_bytes > max_checkpoint_bytes_;
}

Status Journal::check_held(Tick tick) const {
    if (tick >= first_tick() && tick <= last_tick()) {
        return {};
    }
    return {Code::out_of_range, "",
            std::to_string(tick) + " is not held: the world has the states of ticks " +
                std::to_string(first_tick()) + " to " + std::to_string(last_tick()) +
                " (max_journal_bytes is " + std::to_string(max_bytes_) + ")"};
}

Stretch Journal::stretch(Tick first, Tick last) const {
    Stretch stretch{.last_tick = last};
    for (const Checkpoint& each : checkpoints_) {
        if (each.capture.tick <= first) {
            stretch.checkpoints.clear();
        }
        if (each.capture.tick <= last) {
            stretch.checkpoints.push_back(each.capture);
        }
    }
    if (stretch.first_tick() + 1 < open_.first_tick) {
        for (auto page = page_of(pages_, stretch.first_tick() + 1);
             page != pages_.end() && (*page)->first_tick <= last; ++page) {
            stretch.pages.push_back(*page);
        }
    }
    if (last >= open_.first_tick) {
        stretch.pages.push_back(std::make_shared<const JournalPage>(open_));
    }
    return stretch;
}

}  // namespace isostep::service
