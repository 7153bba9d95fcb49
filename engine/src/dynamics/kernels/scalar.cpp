#include "math/lanes/scalar.hpp"

#include "dynamics/kernels/instantiate.hpp"

namespace isostep {

constinit const Kernels scalar_kernels = instantiate_kernels<scalar::Lanes>();

}  // namespace isostep
