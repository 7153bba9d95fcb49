// Imports a level of any format into a scene.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "isostep/file_limits.hpp"
#include "isostep/level_options.hpp"
#include "isostep/scene.hpp"

namespace isostep::formats {

/// By the name of a scene's list, the file and place of each entry. It is empty or absent for one
/// that came from no level.
using LevelOrigins = std::map<std::string, std::vector<std::string>>;

template <class T>
void append(std::vector<T>& list, T item, std::vector<std::string>& origins, std::string origin) {
    origins.resize(list.size());
    origins.push_back(std::move(origin));
    list.push_back(std::move(item));
}

/// A collision filter that names systems.
struct FilterKind {
    std::set<std::string> own;
    std::set<std::string> with;
    std::set<std::string> not_with;

    auto operator<=>(const FilterKind&) const = default;
};
/// The category of each that keeps some pair apart.
using FilterBits = std::map<FilterKind, std::uint64_t>;

/// A scene, and what the levels that are added to it share.
struct GrowingScene {
    /// Gives the scene's own bodies and joints the ids that a world would, so that no level changes
    /// them.
    GrowingScene(Scene& own, const FileLimits& its_limits, ImportProgress its_progress);

    Scene& scene;
    FileLimits limits;
    ImportProgress progress;

    std::vector<LevelNote> notes{};
    LevelOrigins origins{};
    std::set<AssetId> asset_ids{};
    std::uint64_t next_body_id = 1;
    std::uint64_t next_joint_id = 1;
    FilterBits filter_bits{};
    struct {
        std::size_t triangles = 0;
        std::size_t vertices = 0;
        std::size_t parts = 0;
    } spent{};
};

/// By its name's ending, in any letter case.
bool is_level(const std::filesystem::path& file);

/// Refuses a file whose ending is that of another 3D format, and says what to do.
Status check_is_no_other_model(const std::filesystem::path& file);

/// A failure's `field` is the option's name.
Status check(const LevelOptions& options);

/// The options must have been checked. A failure's `field` starts with the file's name, and the
/// scene is then of no use.
Status add_level(GrowingScene& target, const std::filesystem::path& file,
                 const LevelOptions& options);

}  // namespace isostep::formats
