#include "scene_source.hpp"

#include <fmt/core.h>

namespace isostep::cli {

void ProgressLines::operator()(std::string_view work, double share) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ >= (has_spoken_ ? 500ms : 200ms) ||
        (has_spoken_ && (share == 0 || share == 1))) {
        fmt::print(stderr, "{}: {:.0f}%\n", work, 100 * share);
        last_ = now;
        has_spoken_ = true;
    }
}

Result<SceneFile> read_scene(const SceneSource& source, ProgressLines& progress) {
    const auto report = [&](std::string_view file, double share) {
        progress(fmt::format("reading {}", file), share);
    };
    return source.level ? SceneFile::import_level(source.file, *source.level, {}, report)
                        : SceneFile::read(source.file, {}, report);
}

Result<SceneFile> read_scene(const SceneSource& source) {
    ProgressLines progress;
    return read_scene(source, progress);
}

}  // namespace isostep::cli
