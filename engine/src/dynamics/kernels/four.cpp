#include "math/lanes/four.hpp"

#include "dynamics/kernels/instantiate.hpp"

namespace isostep {

constinit const Kernels four_kernels = instantiate_kernels<four::Lanes>();

}  // namespace isostep
