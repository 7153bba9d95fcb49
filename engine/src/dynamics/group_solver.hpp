// Runs the kernels on one group of the schedule, and moves its bodies, contacts and joints in and
// out of them.
#pragma once

#include <atomic>
#include <vector>

#include "dynamics/kernels/kernels.hpp"
#include "dynamics/schedule.hpp"

namespace isostep {

struct Simulation;

enum class Pass : std::uint8_t {
    // Over blocks of bodies.
    prepare_bodies,
    accelerate,
    move,
    finish_bodies,
    // Over bundles of contacts.
    prepare_contacts,
    warm_start,
    push,
    relax,
    relax_and_store,
    bounce,
    // Over bundles of joints.
    prepare_joints,
    push_joints,
    relax_joints,
    relax_and_store_joints,
};

/// The memory that a group is solved in.
struct alignas(64) Workspace {
    struct alignas(32) Chunk {
        std::array<std::byte, 32> bytes;
    };

    std::vector<Motion> velocities;
    std::vector<Motion> shifts;
    std::vector<BodyMass> masses;
    std::vector<SolverPose> poses;
    std::vector<Motion> carried;
    std::vector<Chunk> blocks;
    std::vector<Chunk> bundles;
    std::vector<Chunk> joint_cores;
    std::vector<Chunk> joint_details;
    /// What unused lanes point at. Only a group's last block has any, but each colour's bundles
    /// may.
    Body spare_body;
    Lead spare_lead;
    std::vector<ContactRecord> spare_contacts;

    /// Makes room for any group that the other has solved.
    void match(const Workspace& other);
};

class GroupSolver {
public:
    GroupSolver(Simulation& simulation, const Group& group, Workspace& workspace);

    [[nodiscard]] std::uint32_t block_count() const { return block_count_; }
    /// Known once the contacts are prepared.
    [[nodiscard]] bool may_bounce() const { return may_bounce_.load(std::memory_order_relaxed); }

    /// Threads may run one pass at once on different blocks, or on different bundles of one colour.
    void run(Pass pass, std::uint32_t begin, std::uint32_t end);

private:
    using BlockBodies = std::array<BodyLane, max_lane_width>;

    void make_room_for_joints();
    /// Gives a contact's or a joint's lane the indices of its bodies.
    template <class Lane>
    void link(Lane& lane, const Edge& edge, std::uint32_t bundle) const;

    BlockBodies bodies_of(std::uint32_t block);
    void prepare_block(std::uint32_t block);
    void finish_block(std::uint32_t block);
    void prepare_bundle(std::uint32_t bundle);
    void prepare_joint_bundle(std::uint32_t bundle);

    Simulation& simulation_;
    const Kernels& kernels_;
    const Group& group_;
    Workspace& workspace_;
    std::uint32_t block_count_;
    /// The index that stands for every static body. After it comes each bundle's spare index,
    /// which contacts and joints share since they never run at once.
    std::uint32_t static_index_;
    SolverData data_;
    std::atomic<bool> may_bounce_{false};
};

}  // namespace isostep
