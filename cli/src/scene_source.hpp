// Reads the scene or the level that a subcommand was given.
#pragma once

#include <chrono>

#include "isostep/scene_file.hpp"
#include "subcommands.hpp"

namespace isostep::cli {

/// Tells standard error how far slow work has come, and nothing of work that is quick.
class ProgressLines {
public:
    void operator()(std::string_view work, double share);

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
    bool has_spoken_ = false;
};

Result<SceneFile> read_scene(const SceneSource& source, ProgressLines& progress);
Result<SceneFile> read_scene(const SceneSource& source);

}  // namespace isostep::cli
