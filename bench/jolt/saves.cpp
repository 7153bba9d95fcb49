// jolt_measure: Jolt's side of the schedule in save_schedule.hpp, through its public interface.
//
// Jolt writes its state to a recorder of the caller's choice. The one that it ships is a string
// stream, and a game that saves every tick would write a plain buffer instead. Both are timed.
#include <Jolt/Jolt.h>
// Jolt's other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>
#include <Jolt/RegisterTypes.h>

#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "save_schedule.hpp"

namespace isostep::bench {
namespace {

/// Keeps its memory from one save to the next. Its calls are those of `JPH::StateRecorderImpl`.
class BufferRecorder final : public JPH::StateRecorder {
public:
    void WriteBytes(const void* data, std::size_t count) override {
        if (size_ + count > bytes_.size()) {
            bytes_.resize(2 * (size_ + count));
        }
        const std::size_t from = std::exchange(size_, size_ + count);
        std::memcpy(bytes_.data() + from, data, count);
    }
    void ReadBytes(void* data, std::size_t count) override {
        const std::size_t from = std::exchange(read_, read_ + count);
        if (read_ <= size_) {
            std::memcpy(data, bytes_.data() + from, count);
        }
    }
    [[nodiscard]] bool IsEOF() const override { return read_ > size_; }
    [[nodiscard]] bool IsFailed() const override { return read_ > size_; }

    // NOLINTBEGIN(readability-identifier-naming)
    void Clear() { size_ = read_ = 0; }
    void Rewind() { read_ = 0; }
    [[nodiscard]] std::size_t GetDataSize() const { return size_; }
    // NOLINTEND(readability-identifier-naming)

private:
    std::vector<char> bytes_;
    std::size_t size_ = 0;
    std::size_t read_ = 0;
};

/// Static bodies are in one layer and the rest in another, in the broad phase too.
struct Layers {
    static constexpr JPH::ObjectLayer fixed = 0;
    static constexpr JPH::ObjectLayer moving = 1;
    static constexpr JPH::uint count = 2;

    JPH::ObjectLayerPairFilterTable pairs{count};
    JPH::BroadPhaseLayerInterfaceTable trees{count, count};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> pairs_of_trees;

    Layers() {
        pairs.EnableCollision(moving, fixed);
        pairs.EnableCollision(moving, moving);
        trees.MapObjectToBroadPhaseLayer(fixed, JPH::BroadPhaseLayer(fixed));
        trees.MapObjectToBroadPhaseLayer(moving, JPH::BroadPhaseLayer(moving));
        pairs_of_trees.emplace(trees, count, pairs, count);
    }
};

/// A scene whose bodies are each one unturned box, with Jolt's default solver and without sleep.
class JoltWorld {
public:
    JoltWorld(const Scene& scene, std::uint32_t workers)
        : jobs_(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, static_cast<int>(workers) - 1),
          tick_s_(1.0F / static_cast<float>(scene.settings.tick_rate)) {
        // A cube in a pyramid has six neighbours, so there are three pairs to a body. Much more
        // room than that would only spread Jolt's tables over more memory.
        const auto bodies = static_cast<JPH::uint>(scene.bodies.size());
        system_.Init(bodies, 0, 4 * bodies, 4 * bodies, layers_.trees, *layers_.pairs_of_trees,
                     layers_.pairs);
        const Vec3& gravity = scene.settings.gravity;
        system_.SetGravity({gravity.x, gravity.y, gravity.z});
        for (const BodyDef& body : scene.bodies) {
            add(body);
        }
        system_.OptimizeBroadPhase();
    }

    void tick() {
        if (system_.Update(tick_s_, 1, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt ran out of room for pairs or contacts");
        }
    }

    JPH::PhysicsSystem& system() { return system_; }

    /// The bits of the last body's height and upward speed.
    [[nodiscard]] std::uint64_t fingerprint() const {
        const JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
        return JPH::BitCast<std::uint64_t>(
            std::array{bodies.GetPosition(last_).GetY(), bodies.GetLinearVelocity(last_).GetY()});
    }

private:
    void add(const BodyDef& body) {
        const ShapeDef& shape = body.shapes.at(0);
        const auto& [x, y, z] = std::get<Box>(shape.geometry).half_extents;
        const JPH::Vec3 half_extents(x, y, z);
        if (box_ == nullptr || box_->GetHalfExtent() != half_extents) {
            box_ = new JPH::BoxShape(half_extents);
            box_->SetDensity(shape.density.value_or(box_->GetDensity()));
        }
        const bool moves = body.type == BodyType::dynamic;
        JPH::BodyCreationSettings settings(
            box_, JPH::Vec3(JPH::DVec3(body.position.x, body.position.y, body.position.z)),
            JPH::Quat::sIdentity(), moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
            moves ? Layers::moving : Layers::fixed);
        settings.mFriction = shape.material.friction;
        settings.mLinearDamping = body.linear_damping;
        settings.mAngularDamping = body.angular_damping;
        settings.mAllowSleeping = false;
        last_ = system_.GetBodyInterface().CreateAndAddBody(settings, JPH::EActivation::Activate);
    }

    static constexpr std::size_t scratch_bytes = std::size_t{128} << 20U;

    Layers layers_;
    JPH::TempAllocatorImpl scratch_{scratch_bytes};
    JPH::JobSystemThreadPool jobs_;
    float tick_s_;
    /// Like bodies share it.
    JPH::Ref<JPH::BoxShape> box_;
    JPH::BodyID last_;
    JPH::PhysicsSystem system_;
};

template <class Recorder>
struct SavedWorld {
    JoltWorld world;
    std::array<Recorder, save_slots> ring{};

    void tick() { world.tick(); }
    std::size_t save(std::size_t slot) {
        Recorder& recorder = ring.at(slot);
        recorder.Clear();
        world.system().SaveState(recorder);
        return recorder.GetDataSize();
    }
    void restore(std::size_t slot) {
        ring.at(slot).Rewind();
        if (!world.system().RestoreState(ring.at(slot))) {
            throw std::runtime_error("Jolt refused its own save");
        }
    }
    [[nodiscard]] std::uint64_t fingerprint() const { return world.fingerprint(); }
};

template <class Recorder>
SaveTimes time_recorder(const Scene& scene, const Options& options) {
    SavedWorld<Recorder> engine{JoltWorld(scene, options.workers)};
    return time_saves(engine, options.rounds);
}

std::vector<Row> measure(const Options& options) {
    std::vector<Row> rows;
    for (const std::string_view name : options.scenes) {
        const Scene scene = save_scene(name);
        const SaveTimes stream = time_recorder<JPH::StateRecorderImpl>(scene, options);
        const SaveTimes buffer = time_recorder<BufferRecorder>(scene, options);
        rows.push_back({std::string(name),
                        options.workers,
                        {{"stream_save_ms", stream.save_ms},
                         {"stream_restore_ms", stream.restore_ms},
                         {"buffer_save_ms", buffer.save_ms},
                         {"buffer_restore_ms", buffer.restore_ms},
                         {"save_bytes", buffer.save_bytes}}});
    }
    return rows;
}

}  // namespace
}  // namespace isostep::bench

int main(int argc, char** argv) {
    using namespace isostep::bench;
    JPH::RegisterDefaultAllocator();
    JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
    const int status = run_program(std::array{save_measure(measure)}, argc, argv);
    JPH::UnregisterTypes();
    JPH::Factory::sInstance = nullptr;
    return status;
}
