#include "math/lanes/avx2.hpp"

#include "dynamics/kernels/instantiate.hpp"

namespace isostep {

constinit const Kernels avx2_kernels = instantiate_kernels<avx2::Lanes>();

}  // namespace isostep
