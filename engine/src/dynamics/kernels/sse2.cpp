#include "math/lanes/sse2.hpp"

#include "dynamics/kernels/instantiate.hpp"

namespace isostep {

constinit const Kernels sse2_kernels = instantiate_kernels<sse2::Lanes>();

}  // namespace isostep
