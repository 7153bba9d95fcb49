#pragma once

#include <filesystem>

#include "isostep/world.hpp"

namespace isostep::c {

struct Started {
    World world;
    Script script;
};

// scene_files.cpp defines these two, or no_scene_files.cpp in a slim library.
Result<Scene> read_scene(const std::filesystem::path& file);
Result<Started> start_from_file(const std::filesystem::path& file, const Execution& execution);

inline std::filesystem::path path_of(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

}  // namespace isostep::c
