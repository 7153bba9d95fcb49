// What one update of a client brought, as C sees it.
#pragma once

#include <deque>
#include <vector>

#include "isostep.h"
#include "isostep/session_events.hpp"

namespace isostep::c {

class News {
public:
    /// While it `predicts`, a tick's events come as tracked ones.
    void add(SessionEvent event, bool predicts);
    void clear() { *this = {}; }

    std::vector<IsostepNotice> notices;
    std::vector<IsostepEvent> events;

private:
    IsostepNotice& notice(std::uint32_t kind, Tick tick, std::string text = "");
    void add(const std::vector<TrackedEvent>& tracked);
    void add(const event::Ticked& ticked, bool predicts);

    // What those point to. A deque's elements stay where they are.
    std::deque<SessionEvent> kept_;
    std::deque<std::string> texts_;
};

}  // namespace isostep::c
