#include "fuzz/targets.hpp"

namespace isostep::fuzz {

const std::vector<Target>& targets() {
    static const std::vector<Target> all{
        asset_target(),      frame_target(), packet_target(),
        recording_target(),  scene_target(), snapshot_target(),
#ifdef ISOSTEP_HAS_SCENE_FILES
        scene_file_target(), level_target(),
#endif
    };
    return all;
}

}  // namespace isostep::fuzz
