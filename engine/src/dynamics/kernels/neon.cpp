#include "math/lanes/neon.hpp"

#include "dynamics/kernels/instantiate.hpp"

namespace isostep {

constinit const Kernels neon_kernels = instantiate_kernels<neon::Lanes>();

}  // namespace isostep
