#pragma once

#include "dynamics/kernels/bodies.hpp"
#include "dynamics/kernels/contact_prepare.hpp"
#include "dynamics/kernels/contact_solve.hpp"
#include "dynamics/kernels/joint_solve.hpp"

namespace isostep {

template <class F>
constexpr Kernels instantiate_kernels() {
    static_assert(F::width <= max_lane_width);
    return {.width = F::width,
            .block_bytes = sizeof(kernel::BodyBlock<F>),
            .bundle_bytes = sizeof(kernel::ContactBundle<F>),
            .joint_core_bytes = sizeof(kernel::JointCore<F>),
            .joint_detail_bytes = sizeof(kernel::JointDetail<F>),
            .prepare_bodies = kernel::prepare_bodies<F>,
            .accelerate = kernel::accelerate<F>,
            .move = kernel::move<F>,
            .finish_bodies = kernel::finish_bodies<F>,
            .prepare_contacts = kernel::prepare_contacts<F>,
            .warm_start = kernel::warm_start<F>,
            .push = kernel::push<F>,
            .relax = kernel::relax<F, false>,
            .relax_and_store = kernel::relax<F, true>,
            .bounce = kernel::bounce<F>,
            .prepare_joints = kernel::prepare_joints<F>,
            .push_joints = kernel::push_joints<F>,
            .relax_joints = kernel::relax_joints<F>};
}

}  // namespace isostep
