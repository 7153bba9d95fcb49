// A lane type holds `width` floats and computes on each alone, to the same bits as a plain float.
// Each instruction set has one, in its own namespace, with:
//
// - construction from a float, + - * /, negation, `min`, `max`, `abs` and `sqrt`;
// - `<` and `>`, which give a mask, with `&`, `any(mask)` and `select(mask, if_set, if_clear)`;
// - `gather(address_of)`, which loads four floats from `address_of(lane)` for each lane, and
//   `scatter(address_of, quad)`, which stores them. Lanes that share an address leave any one
//   value.
//
// There is no arithmetic across lanes, so no result depends on the width.
#pragma once

namespace isostep {

/// Four floats that lie side by side in memory, for each lane.
template <class F>
struct Quad {
    F x;
    F y;
    F z;
    F w;
};

}  // namespace isostep
