#include "scene_files.hpp"

namespace isostep::c {

Result<Scene> read_scene(const std::filesystem::path& /*file*/) {
    return Status{Code::failed_precondition, "file",
                  "cannot be read by a slim library. Give it a snapshot, as from "
                  "`isostep run SCENE --ticks 0 --snapshot FILE`"};
}

Result<Started> start_from_file(const std::filesystem::path& file, const Execution& /*execution*/) {
    return read_scene(file).status();
}

}  // namespace isostep::c
