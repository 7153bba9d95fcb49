#include "level/add_level.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "isostep/printable.hpp"
#include "isostep/world.hpp"
#include "level/readers.hpp"
#include "text_file.hpp"
#include "word_text.hpp"

namespace isostep::formats {
namespace {

struct Format {
    std::string_view ending;
    Status (*add)(LevelBuilder&, std::string);
    bool is_height_map = false;
};

constexpr std::array known_formats{Format{".gltf", add_gltf},     Format{".glb", add_gltf},
                                   Format{".obj", add_obj},       Format{".png", add_png, true},
                                   Format{".raw", add_raw, true}, Format{".r16", add_raw, true}};

const Format* format_of(const std::filesystem::path& file) {
    const auto* const found =
        std::ranges::find(known_formats, lower_case(file.extension().string()), &Format::ending);
    return found == known_formats.end() ? nullptr : found;
}

/// Returns the next id after theirs.
template <class Def>
std::uint64_t give_ids(std::vector<Def>& own, const std::vector<ScriptEntry>& script) {
    std::uint64_t last = 0;
    for (const Def& each : own) {
        last = std::max<std::uint64_t>(last, each.id);
    }
    for (Def& each : own) {
        each.id = each.id != 0 ? each.id : static_cast<std::uint32_t>(++last);
    }
    for (const ScriptEntry& entry : script) {
        for (const Command& command : entry.commands) {
            const Def* const created = std::get_if<Def>(&command.action);
            last = std::max<std::uint64_t>(last, created != nullptr ? created->id : 0);
        }
    }
    return last + 1;
}

Status read(LevelBuilder& builder) {
    const Format* const format = format_of(builder.file());
    if (format == nullptr) {
        throw Refusal{"",
                      "is no level: its name must end in .gltf, .glb, .obj, .png, .raw or .r16"};
    }
    if (format->is_height_map && builder.options().up != UpAxis::y) {
        throw Refusal{"", "is a height map, which has no up axis to choose"};
    }
    if (!format->is_height_map && builder.options().height_map != HeightMapOptions()) {
        throw Refusal{"", "is no height map, so it takes none of their options"};
    }
    builder.report(0);
    Result<std::string> bytes =
        read_named_file(builder.file(), builder.limits().max_level_bytes, "max_level_bytes");
    return bytes.ok() ? format->add(builder, *std::move(bytes)) : bytes.status();
}

}  // namespace

GrowingScene::GrowingScene(Scene& own, const FileLimits& its_limits, ImportProgress its_progress)
    : scene(own),
      limits(its_limits),
      progress(std::move(its_progress)),
      next_body_id(give_ids(own.bodies, own.script)),
      next_joint_id(give_ids(own.joints, own.script)) {}

bool is_level(const std::filesystem::path& file) { return format_of(file) != nullptr; }

Status check_is_no_other_model(const std::filesystem::path& file) {
    constexpr auto endings =
        std::to_array<std::string_view>({".blend", ".fbx", ".dae", ".stl", ".ply", ".3ds", ".usd",
                                         ".usda", ".usdc", ".usdz", ".tscn", ".scn"});
    if (std::ranges::find(endings, lower_case(file.extension().string())) == endings.end()) {
        return {};
    }
    return {Code::invalid_argument, printable(file.string()),
            "is of a format that is not read; export it as glTF or OBJ"};
}

Status check(const LevelOptions& options) {
    const HeightMapOptions& map = options.height_map;
    for (const auto& [name, value] : {std::pair("scale", options.scale),
                                      {"height_map.spacing", map.spacing},
                                      {"height_map.height", map.height}}) {
        if (!std::isfinite(value) || value < 1e-6 || value > 1e6) {
            return {Code::invalid_argument, name,
                    fmt::format("must be from 0.000001 to 1000000, not {}", value)};
        }
    }
    // The engine checks the rest, on a body that has them.
    const Mesh mesh{{0, 0, 0, 1, 0, 0, 0, 0, 1}, {0, 1, 2}, options.materials};
    const BodyDef body{.type = BodyType::static_body,
                       .position = options.position,
                       .rotation = options.rotation,
                       .shapes = {{.geometry = mesh, .material = options.material}}};
    Status status = World::create({.bodies = {body}}).status();
    for (const std::string_view prefix : {"bodies[0].", "shapes[0].", "mesh."}) {
        status.field.erase(0, status.field.starts_with(prefix) ? prefix.size() : 0);
    }
    return status;
}

Status add_level(GrowingScene& target, const std::filesystem::path& file,
                 const LevelOptions& options) {
    LevelBuilder builder(target, file, options);
    try {
        const Status status = read(builder);
        if (status.ok()) {
            builder.finish();
        }
        return status;
    } catch (const Refusal& refusal) {
        return {Code::invalid_argument,
                printable(file.string()) + (refusal.place.empty() ? "" : ": ") + refusal.place,
                refusal.message};
    }
}

}  // namespace isostep::formats
