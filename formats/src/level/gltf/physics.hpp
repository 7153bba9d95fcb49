// What a glTF node says of physics, whichever extension or name it says it by.
#pragma once

#include "level/gltf/nodes.hpp"

namespace isostep::formats::gltf {

/// Khronos' extensions, which Blender writes, or OMI's, which Godot does.
enum class Dialect : std::uint8_t { khr, omi };

/// By one of Godot's suffixes.
enum class Hint : std::uint8_t { none, surface, hull, rigid, no_collision, vehicle, removed };

struct NodePhysics {
    /// It may throw a `Refusal`.
    NodePhysics(const Value& root, const Node& node);

    void warn_of_other_keys(LevelBuilder& builder) const;
    /// Whether it shows that the artist has chosen what collides.
    [[nodiscard]] bool is_deliberate() const;

    Dialect dialect = Dialect::khr;
    /// The extension.
    Value body;
    Value motion;
    Value collider;
    Value trigger;
    Value joint;
    Hint hint = Hint::none;

    // The file's lists that those refer to.
    Value shapes;
    Value materials;
    Value filters;
    Value joints;
};

/// Those that any glTF object may have are known too.
void warn_of_other_keys(LevelBuilder& builder, const Value& object,
                        std::initializer_list<std::string_view> known);

/// The index in `shapes` of a collider or a trigger. It may be unset.
Value shape_index_of(const Value& owner);

}  // namespace isostep::formats::gltf
