// The rules that a C library or a WebAssembly module was built with.
#pragma once

namespace isostep {

class Rules;

/// Null for the stock ones. isostep_add_game writes the source that defines it for a game.
const Rules* linked_rules();

}  // namespace isostep
