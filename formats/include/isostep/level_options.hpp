// How a level is read and placed, and what its import tells. docs/levels.md has the rules.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/body.hpp"

namespace isostep {

enum class LengthUnit : std::uint8_t { m, cm, mm, in, ft };
enum class UpAxis : std::uint8_t { y, z };

/// Lengths are in the level's units.
struct HeightMapOptions {
    /// Between two samples.
    double spacing = 1;
    /// Of the greatest possible sample above 0.
    double height = 100;
    /// A sample of this value makes a hole, as a transparent one does.
    std::optional<std::uint32_t> hole_value{};
    /// Of a raw file. With 0 it must be square.
    std::uint32_t columns = 0;
    bool big_endian = false;

    bool operator==(const HeightMapOptions&) const = default;
};

/// The members mean what they do in `isostep.v1.Level`.
struct LevelOptions {
    LengthUnit units = LengthUnit::m;
    UpAxis up = UpAxis::y;
    double scale = 1;
    Position position{};
    Quat rotation{};
    BodyId first_id = 0;
    std::string name_prefix{};
    bool collide_all = false;
    Material material{};
    std::vector<SurfaceMaterial> materials{};
    HeightMapOptions height_map{};
};

/// Something that an import left out or changed.
struct LevelNote {
    std::string file{};
    std::string reason{};
    /// Where in the file, such as `nodes[3] "Door"`. Empty for the whole of it.
    std::vector<std::string> places{};
    /// False if it is what the artist will have meant, such as a mesh that is only drawn.
    bool is_warning = true;
};

/// Hears which file is being read, and the share of it that is done.
using ImportProgress = std::function<void(std::string_view file, double share)>;

}  // namespace isostep
