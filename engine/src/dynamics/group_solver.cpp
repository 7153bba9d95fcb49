#include "dynamics/group_solver.hpp"

#include <algorithm>

#include "collision/contact_points.hpp"
#include "dynamics/joints/joint_lanes.hpp"
#include "dynamics/softness.hpp"
#include "simulation.hpp"
#include "tasks/prefetch.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

constexpr std::size_t core_cache_bytes = 512 * std::size_t{1024};

template <class T>
T* with_room(std::vector<T>& items, std::size_t size) {
    items.resize(std::max(items.size(), size));
    return items.data();
}

void* with_bytes(std::vector<Workspace::Chunk>& chunks, std::size_t bytes) {
    return with_room(chunks, bytes / sizeof(Workspace::Chunk) + 1);
}

void set_quad(float (&quad)[4], const Vec3& xyz, float w) {
    quad[0] = xyz.x;
    quad[1] = xyz.y;
    quad[2] = xyz.z;
    quad[3] = w;
}

/// Fills in all of a lane but its bodies' indices.
void place_lane(const Simulation& simulation, Contact& contact, ContactLane& lane) {
    const State& state = simulation.state;
    const PairLinks& links = contact.links;
    const ContactPose a = contact_pose(state, simulation.leads, links.body_a);
    const ContactPose b = contact_pose(state, simulation.leads, links.body_b);
    const Vec3 offset = narrowed(*b.position - *a.position);
    lane.contact = &contact;
    lane.rotation_a = a.rotation;
    lane.rotation_b = b.rotation;
    set_quad(lane.offset, offset, contact.point_count);
    lane.special = links.on_surface || links.conveys;
    set_quad(lane.from_planes, links.on_surface ? from_tested_point(contact.pair, a, b) : offset,
             0);
    set_quad(lane.conveyed, links.conveys ? conveyed_velocity(state, contact) : Vec3{},
             links.conveys ? 1 : 0);
}

}  // namespace

void Workspace::match(const Workspace& other) {
    const auto match_each = [&](auto... lists) {
        (with_room(this->*lists, (other.*lists).size()), ...);
    };
    match_each(&Workspace::velocities, &Workspace::shifts, &Workspace::masses, &Workspace::poses,
               &Workspace::carried, &Workspace::blocks, &Workspace::bundles,
               &Workspace::joint_cores, &Workspace::joint_details, &Workspace::spare_contacts);
}

GroupSolver::GroupSolver(Simulation& simulation, const Group& group, Workspace& workspace)
    : simulation_(simulation),
      kernels_(*simulation.kernels),
      group_(group),
      workspace_(workspace),
      block_count_((group.body_count + kernels_.width - 1) / kernels_.width),
      static_index_(block_count_ * kernels_.width) {
    const Settings& settings = simulation.state.header.settings;
    const auto substeps_per_s = static_cast<float>(settings.tick_rate * settings.substeps);
    const float h = 1 / substeps_per_s;
    const std::uint32_t spares = std::max(group.bundle_count(), group.joint_bundle_count());
    data_ = {.velocities = with_room(workspace.velocities, static_index_ + 1 + spares),
             .shifts = with_room(workspace.shifts, static_index_ + 1),
             .masses = with_room(workspace.masses, static_index_ + 1),
             .blocks = with_bytes(workspace.blocks, block_count_ * kernels_.block_bytes),
             .bundles = with_bytes(workspace.bundles,
                                   (group.bundle_count() + bundles_ahead) * kernels_.bundle_bytes),
             .streams = group.bundle_count() * kernels_.bundle_bytes +
                            group.joint_bundle_count() * kernels_.joint_core_bytes >
                        core_cache_bytes,
             .gravity = settings.gravity,
             .metre = settings.length_scale,
             .tick_s = simulation.state.tick_seconds(),
             .substep_s = h,
             .substeps_per_s = substeps_per_s,
             .between_dynamic = softness(tuning::contact_hz, tuning::contact_damping_ratio, h),
             .anchored =
                 softness(tuning::anchored_contact_hz, tuning::anchored_contact_damping_ratio, h)};
    data_.velocities[static_index_] = {};
    data_.shifts[static_index_] = {};
    data_.masses[static_index_] = {};
    with_room(workspace.spare_contacts, color_count);
    if (group.joint_bundle_count() > 0) {
        make_room_for_joints();
    }
}

void GroupSolver::make_room_for_joints() {
    const std::uint32_t bundles = group_.joint_bundle_count();
    data_.poses = with_room(workspace_.poses, static_index_ + 1);
    data_.carried = with_room(workspace_.carried, static_index_ + 1 + bundles);
    data_.joint_bundles = &simulation_.schedule.joints.bundles[group_.first_joint_bundle];
    data_.joint_cores =
        with_bytes(workspace_.joint_cores, (bundles + bundles_ahead) * kernels_.joint_core_bytes);
    data_.joint_details = with_bytes(workspace_.joint_details,
                                     group_.joint_detail_count * kernels_.joint_detail_bytes);
    data_.max_pull_speed = tuning::max_pull_m_s * data_.metre;
    data_.max_pull_spin = tuning::max_pull_turn_rad / data_.tick_s;
    data_.poses[static_index_] = {.rotation = {0, 0, 0, 1}, .center = {}};
    data_.carried[static_index_] = {};
}

template <class Lane>
void GroupSolver::link(Lane& lane, const Edge& edge, std::uint32_t bundle) const {
    const auto read_index = [&](std::uint32_t body) {
        return body == none ? static_index_ : simulation_.schedule.index_in_group[body];
    };
    const auto write_index = [&](std::uint32_t read) {
        return data_.masses[read].inverse_mass > 0 ? read : static_index_ + 1 + bundle;
    };
    lane.read_a = read_index(edge.a);
    lane.read_b = read_index(edge.b);
    lane.write_a = write_index(lane.read_a);
    lane.write_b = write_index(lane.read_b);
}

void GroupSolver::run(Pass pass, std::uint32_t begin, std::uint32_t end) {
    const auto each = [&](const auto& work) {
        for (std::uint32_t index = begin; index < end; ++index) {
            work(index);
        }
    };
    switch (pass) {
        case Pass::prepare_bodies:
            each([&](std::uint32_t block) { prepare_block(block); });
            break;
        case Pass::accelerate:
            kernels_.accelerate(data_, begin, end);
            break;
        case Pass::move:
            kernels_.move(data_, begin, end);
            break;
        case Pass::finish_bodies:
            each([&](std::uint32_t block) { finish_block(block); });
            break;
        case Pass::prepare_contacts:
            each([&](std::uint32_t bundle) { prepare_bundle(bundle); });
            break;
        case Pass::warm_start:
            kernels_.warm_start(data_, begin, end);
            break;
        case Pass::push:
            kernels_.push(data_, begin, end);
            break;
        case Pass::relax:
            kernels_.relax(data_, begin, end);
            break;
        case Pass::relax_and_store:
            kernels_.relax_and_store(data_, begin, end);
            break;
        case Pass::bounce:
            if (may_bounce()) {
                kernels_.bounce(data_, begin, end);
            }
            break;
        case Pass::prepare_joints:
            each([&](std::uint32_t bundle) { prepare_joint_bundle(bundle); });
            break;
        case Pass::push_joints:
            kernels_.push_joints(data_, begin, end);
            break;
        case Pass::relax_joints:
        case Pass::relax_and_store_joints:
            kernels_.relax_joints(data_, begin, end, pass == Pass::relax_and_store_joints);
            break;
    }
}

GroupSolver::BlockBodies GroupSolver::bodies_of(std::uint32_t block) {
    const std::span<Body> awake = simulation_.state.bodies.awake();
    const std::uint32_t* const members = &simulation_.schedule.bodies[group_.first_body];
    BlockBodies bodies{};
    for (std::uint32_t lane = 0; lane < kernels_.width; ++lane) {
        const std::uint32_t index = block * kernels_.width + lane;
        bodies[lane] = index < group_.body_count
                           ? BodyLane{&awake[members[index]], &simulation_.leads[members[index]]}
                           : BodyLane{&workspace_.spare_body, &workspace_.spare_lead};
    }
    return bodies;
}

void GroupSolver::prepare_block(std::uint32_t block) {
    const std::vector<std::uint32_t>& members = simulation_.schedule.bodies;
    const std::size_t next = group_.first_body + (block + 1) * kernels_.width;
    for (std::size_t i = next; i < std::min(next + kernels_.width, members.size()); ++i) {
        prefetch(simulation_.state.bodies.awake()[members[i]]);
        prefetch(simulation_.leads[members[i]]);
    }
    kernels_.prepare_bodies(data_, block, bodies_of(block).data());
}

void GroupSolver::finish_block(std::uint32_t block) {
    constexpr Position edge{limits::max_coordinate_m, limits::max_coordinate_m,
                            limits::max_coordinate_m};
    const BlockBodies bodies = bodies_of(block);
    kernels_.finish_bodies(data_, block, bodies.data());
    for (std::uint32_t lane = 0; lane < kernels_.width; ++lane) {
        const float* const shift = data_.shifts[block * kernels_.width + lane].linear;
        Position& position = bodies[lane].body->position;
        position = min(max(position + Position{shift[0], shift[1], shift[2]}, -edge), edge);
    }
}

void GroupSolver::prepare_bundle(std::uint32_t bundle) {
    State& state = simulation_.state;
    const Schedule& schedule = simulation_.schedule;
    const std::uint32_t spare_index = static_index_ + 1 + bundle;

    // The contacts lie anywhere, and this bundle takes long enough for the next one's to arrive.
    const std::size_t next = group_.first_lane + (bundle + 1) * kernels_.width;
    for (std::size_t i = next; i < std::min(next + kernels_.width, schedule.lanes.size()); ++i) {
        if (const std::uint32_t index = schedule.lanes[i]; index != none) {
            prefetch(state.contacts[index]);
            prefetch(simulation_.islands.edges[index]);
        }
    }

    std::array<ContactLane, max_lane_width>
        lanes;  // NOLINT(*-member-init): filled up to the width.
    for (std::uint32_t i = 0; i < kernels_.width; ++i) {
        ContactLane& lane = lanes[i];
        const std::uint32_t index = schedule.lanes[group_.first_lane + bundle * kernels_.width + i];
        if (index == none) {
            // The first lane is always used. No two threads work on one colour's last bundle.
            lane = {&workspace_.spare_contacts[lanes[0].contact->color],
                    lanes[0].rotation_a,
                    lanes[0].rotation_b,
                    {},
                    static_index_,
                    static_index_,
                    spare_index,
                    spare_index,
                    false,
                    {},
                    {}};
            continue;
        }
        place_lane(simulation_, state.contacts[index], lane);
        link(lane, simulation_.islands.edges[index], bundle);
    }
    if (kernels_.prepare_contacts(data_, bundle, lanes.data()) && !may_bounce()) {
        may_bounce_.store(true, std::memory_order_relaxed);
    }
}

void GroupSolver::prepare_joint_bundle(std::uint32_t bundle) {
    const JointBundle& joints = data_.joint_bundles[bundle];
    const ColoredJoint* const members = &simulation_.schedule.joints.members[joints.first];
    if (bundle + 1 < group_.joint_bundle_count()) {
        prefetch_joints(simulation_, data_.joint_bundles[bundle + 1]);
    }
    std::array<JointLane, max_lane_width> lanes;  // NOLINT(*-member-init): filled up to the width.
    for (std::uint32_t i = 0; i < joints.count; ++i) {
        place_joint_lane(simulation_, members[i], joints.layout->form, lanes[i]);
        link(lanes[i], simulation_.islands.joint_edges[members[i].load], bundle);
    }
    // An unused lane repeats the first: it writes the same bits to the same places.
    std::fill(lanes.begin() + joints.count, lanes.begin() + kernels_.width, lanes[0]);
    kernels_.prepare_joints(data_, bundle, lanes.data());
}

}  // namespace isostep
