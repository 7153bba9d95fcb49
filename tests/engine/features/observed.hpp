// What a peer can see of a running world.
#pragma once

#include <string>
#include <vector>

#include "engine/world/fixtures.hpp"

namespace isostep::test {

/// Steps the world, and returns the events of those ticks.
std::vector<Event> events_of(World& world, Tick ticks);
std::vector<Event> of_kind(std::vector<Event> events, EventKind kind);
std::vector<EventKind> kinds_of(const std::vector<Event>& events);

/// The hash, the last tick's events and counters, and what some queries find, bit for bit.
std::string observe(const World& world);

}  // namespace isostep::test
