// A glTF joint as one or more of the engine's.
#pragma once

#include "level/gltf/freedoms.hpp"

namespace isostep::formats::gltf {

/// Any function may throw a `Refusal`.
class Joint {
public:
    struct End {
        const Node* node = nullptr;
        std::size_t body = 0;
    };

    /// `physics` is that of the first end's node.
    Joint(LevelBuilder& builder, const NodePhysics& physics, const std::array<End, 2>& ends);

    /// The body that it holds at a point of one which nothing moves, if it does.
    [[nodiscard]] std::optional<std::size_t> pinned_body() const;
    /// Call it once the bodies have their shapes.
    void add();

private:
    [[nodiscard]] Transform frame_of(const End& end) const;
    [[nodiscard]] double effective_mass(bool is_angular, std::size_t axis) const;
    void fit_angles(std::size_t z_axis);
    /// The engine's Z is that axis of the file's.
    void add(const JointKind& kind, std::size_t z_axis) const;

    LevelBuilder& builder_;
    std::array<End, 2> ends_;
    Value description_;
    bool collides_;
    Freedoms freedoms_;
    /// The file's twist at which the engine's is 0.
    float middle_twist_ = 0;
};

}  // namespace isostep::formats::gltf
