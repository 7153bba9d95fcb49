// What a motor or a conveyor drives may move more slowly than its sleep speed, and must go on.
#pragma once

namespace isostep {

struct Islands;
struct State;

/// Marks as restless each driven island that has not come to a stop. One that has stalled sleeps.
void keep_driven_awake(const State& state, Islands& islands);

}  // namespace isostep
