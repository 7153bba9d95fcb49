// All that an OBJ file holds for collision.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "isostep/obj_file.hpp"

namespace isostep::formats {

/// The triangles from `start` up to the next stretch.
struct ObjStretch {
    std::size_t start = 0;
    std::string name{};
};

struct ObjContents {
    Mesh mesh{};
    // By the statements `o` and `g`.
    std::vector<ObjStretch> objects{};
    std::vector<ObjStretch> groups{};
    /// Points, lines and curves.
    std::size_t line_count = 0;
};

/// As `parse_obj`, of a file of any size. `report` hears the share that is done.
Result<ObjContents> read_obj_contents(const std::string& name, std::string bytes,
                                      std::vector<SurfaceMaterial> materials,
                                      const FileLimits& limits,
                                      const std::function<void(double)>& report = {});

}  // namespace isostep::formats
