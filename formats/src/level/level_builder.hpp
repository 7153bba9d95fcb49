// Adds one level's bodies, joints and assets to a scene, whatever its format.
#pragma once

#include <filesystem>
#include <map>

#include "isostep/assets.hpp"
#include "level/add_level.hpp"
#include "level/refusal.hpp"
#include "level/transform.hpp"

namespace isostep::formats {

/// A `place` says where in the file a thing comes from. Any function may throw a `Refusal`.
class LevelBuilder {
public:
    /// All must outlive it.
    LevelBuilder(GrowingScene& target, const std::filesystem::path& file,
                 const LevelOptions& options);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] const LevelOptions& options() const { return options_; }
    [[nodiscard]] const FileLimits& limits() const { return target_.limits; }
    /// What a length of 1 in the file is in the world.
    [[nodiscard]] double unit() const { return unit_; }
    [[nodiscard]] double metre() const { return target_.scene.settings.length_scale; }
    /// From the file's units and up axis to the world's, and then to the level's place in it.
    [[nodiscard]] Matrix basis() const;
    [[nodiscard]] Matrix placement() const;

    /// Returns its index. A body takes no scale from `transform`.
    std::size_t add_body(const std::string& name, BodyType type, const Matrix& transform,
                         const std::string& place);
    BodyDef& body(std::size_t index) { return target_.scene.bodies[index]; }
    /// From the world to the body.
    [[nodiscard]] Matrix into(std::size_t body) const;
    /// Call it once the body is whole.
    MassProperties mass_of(std::size_t body, const std::string& place);
    void add_shape(std::size_t body, ShapeDef shape);
    void add_joint(JointDef joint, const std::string& place);
    AssetId add_asset(AssetDef asset, const std::string& place);
    /// Nothing if the points span no volume.
    std::optional<AssetId> add_hull(Hull hull, const std::string& place);

    FilterBits& filter_bits() { return target_.filter_bits; }

    /// Refuses so many as could not be counted.
    void check_triangles(std::size_t count) const;
    /// Call these before making so many.
    void count_triangles(std::size_t count);
    void count_vertices(std::size_t count);

    void warn(const std::string& reason, const std::string& place = "");
    void mention(const std::string& reason, const std::string& place = "");
    void report(double share) const;
    /// Call it last.
    void finish();

private:
    void note(const std::string& reason, const std::string& place, bool is_warning);
    [[nodiscard]] std::string origin(const std::string& place) const;

    GrowingScene& target_;
    const std::filesystem::path& file_;
    const LevelOptions& options_;
    const std::string name_;
    const double unit_;
    std::uint64_t next_body_id_;
    const std::size_t first_body_ = target_.scene.bodies.size();
    /// Of its bodies, before they were rounded to floats.
    std::vector<Transform> poses_;
    bool collides_ = false;
    AssetStore hulls_;
    std::map<std::size_t, MassProperties> masses_;
    /// Counted from 1, as a mesh counts them.
    std::set<std::uint32_t> used_materials_;
    std::map<std::string, std::size_t> note_by_reason_;
};

}  // namespace isostep::formats
