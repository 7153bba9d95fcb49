// Apart from diff.cpp, since a frame reaches every command and is slow to compile.
#include "inventory/leaf_diff.hpp"

namespace isostep {

std::vector<Difference> diff(Frame first, Frame second) {
    return diff_leaves(leaves_of(first), leaves_of(second),
                       {.section = "frame", .entity = "frame " + std::to_string(first.tick)});
}

}  // namespace isostep
