// isostep import: checks a level, writes it as a scene, and says what that holds and lacks.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "isostep/math.hpp"
#include "isostep/printable.hpp"
#include "isostep/world.hpp"
#include "json.hpp"
#include "scene_source.hpp"

namespace isostep::cli {
namespace {

using Corner = std::array<double, 3>;

struct Inventory {
    std::size_t shapes = 0;
    std::size_t sensors = 0;
    /// With each instance.
    std::size_t triangles = 0;
    std::size_t dropped_triangles = 0;
    // Around the box of each shape that is an asset or a plain form.
    Corner lower{huge, huge, huge};
    Corner upper{-huge, -huge, -huge};

    static constexpr double huge = std::numeric_limits<double>::max();

    void add(const BodyDef& body, const ShapeDef& shape, const AssetStore& assets);
    void add_box(const BodyDef& body, const ShapeDef& shape, const Vec3& low, const Vec3& high);
    [[nodiscard]] bool has_bounds() const { return lower[0] <= upper[0]; }
};

void Inventory::add_box(const BodyDef& body, const ShapeDef& shape, const Vec3& low,
                        const Vec3& high) {
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 turned =
            math::to_world(shape.rotation, {(corner % 2 == 0 ? low : high).x * shape.scale.x,
                                            (corner / 2 % 2 == 0 ? low : high).y * shape.scale.y,
                                            (corner / 4 == 0 ? low : high).z * shape.scale.z});
        const Vec3 offset =
            math::to_world(body.rotation, {turned.x + shape.position.x, turned.y + shape.position.y,
                                           turned.z + shape.position.z});
        const Corner at{body.position.x + offset.x, body.position.y + offset.y,
                        body.position.z + offset.z};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            lower.at(axis) = std::min(lower.at(axis), at.at(axis));
            upper.at(axis) = std::max(upper.at(axis), at.at(axis));
        }
    }
}

void Inventory::add(const BodyDef& body, const ShapeDef& shape, const AssetStore& assets) {
    ++shapes;
    sensors += shape.sensor ? 1 : 0;
    const auto add_centred = [&](float x, float y, float z) {
        add_box(body, shape, {-x, -y, -z}, {x, y, z});
    };
    const auto* const id = std::get_if<AssetId>(&shape.geometry);
    if (const AssetHandle asset = id != nullptr ? assets.find(*id) : nullptr) {
        const AssetInfo& info = info_of(*asset);
        triangles +=
            info.kind == AssetKind::hull ? 0 : info.triangle_count + info.dropped_triangles;
        dropped_triangles += info.dropped_triangles;
        add_box(body, shape, info.lower, info.upper);
    } else if (const auto* const box = std::get_if<Box>(&shape.geometry)) {
        add_centred(box->half_extents.x, box->half_extents.y, box->half_extents.z);
    } else if (const auto* const ball = std::get_if<Sphere>(&shape.geometry)) {
        add_centred(ball->radius, ball->radius, ball->radius);
    } else if (const auto* const capsule = std::get_if<Capsule>(&shape.geometry)) {
        add_centred(capsule->radius, capsule->radius + capsule->half_height, capsule->radius);
    } else if (const auto* const cylinder = std::get_if<Cylinder>(&shape.geometry)) {
        add_centred(cylinder->radius, cylinder->half_height, cylinder->radius);
    }
}

std::ptrdiff_t count_of(const Scene& scene, BodyType type) {
    return std::ranges::count(scene.bodies, type, &BodyDef::type);
}

void print_text(const SceneFile& file, const Inventory& made) {
    const Scene& scene = file.scene();
    fmt::print("bodies     {} static, {} kinematic, {} dynamic\n",
               count_of(scene, BodyType::static_body), count_of(scene, BodyType::kinematic),
               count_of(scene, BodyType::dynamic));
    fmt::print("shapes     {}, of which {} are sensors\n", made.shapes, made.sensors);
    fmt::print("joints     {}\nassets     {}\ntriangles  {}\n", scene.joints.size(),
               scene.assets.size(), made.triangles);
    if (made.has_bounds()) {
        fmt::print("within     ({:.3f}) to ({:.3f})\n", fmt::join(made.lower, ", "),
                   fmt::join(made.upper, ", "));
    }
    if (made.dropped_triangles > 0) {
        fmt::print(
            "note: {} of the triangles are dropped, as they have no area or repeat another\n",
            made.dropped_triangles);
    }
    for (const LevelNote& note : file.notes()) {
        fmt::print("{}: {}: {}\n", note.is_warning ? "warning" : "note", note.file, note.reason);
        for (const std::string& place : note.places) {
            fmt::print("    {}\n", place);
        }
    }
}

void print_json(const SceneFile& file, const Inventory& made) {
    std::vector<std::string> notes;
    for (const LevelNote& note : file.notes()) {
        std::vector<std::string> places(note.places.size());
        std::ranges::transform(note.places, places.begin(),
                               [](const std::string& each) { return to_json(each); });
        notes.push_back(fmt::format(
            R"({{"file": {}, "reason": {}, "warning": {}, "places": [{}]}})", to_json(note.file),
            to_json(note.reason), note.is_warning, fmt::join(places, ", ")));
    }
    const auto corner = [&](const Corner& at) {
        return made.has_bounds()
                   ? fmt::format(R"({{"x": {}, "y": {}, "z": {}}})", at[0], at[1], at[2])
                   : "null";
    };
    const Scene& scene = file.scene();
    fmt::print(
        R"({{"bodies": {}, "shapes": {}, "sensors": {}, "joints": {}, "assets": {}, "triangles": {}, )"
        R"("dropped_triangles": {}, "lower": {}, "upper": {}, "notes": [{}]}})"
        "\n",
        scene.bodies.size(), made.shapes, made.sensors, scene.joints.size(), scene.assets.size(),
        made.triangles, made.dropped_triangles, corner(made.lower), corner(made.upper),
        fmt::join(notes, ", "));
}

}  // namespace

Exit run_import(const ImportFlags& flags) {
    ProgressLines progress;
    const Result<SceneFile> file = read_scene(flags.scene, progress);
    if (!file.ok()) {
        return fail(Exit::bad_input, file.status());
    }
    const Scene& scene = file->scene();
    AssetStore assets;
    for (std::size_t done = 0; done < scene.assets.size(); ++done) {
        progress("cooking", static_cast<double>(done) / static_cast<double>(scene.assets.size()));
        // `World::create` names the place of a failure.
        static_cast<void>(assets.add(scene.assets[done]));
    }
    progress("cooking", 1);
    if (const Status status =
            World::create(scene, {.assets = &assets, .rules = flags.rules}).status();
        !status.ok()) {
        return fail(Exit::bad_input, file->locate(status));
    }
    if (const Status status = flags.output.empty() ? Status{} : file->write(flags.output);
        !status.ok()) {
        return fail_call(status);
    }
    Inventory made;
    for (const BodyDef& body : scene.bodies) {
        for (const ShapeDef& shape : body.shapes) {
            made.add(body, shape, assets);
        }
    }
    flags.json ? print_json(*file, made) : print_text(*file, made);
    if (!flags.json && !flags.output.empty()) {
        fmt::print("wrote {}\n", printable(flags.output));
    }
    return Exit::success;
}

}  // namespace isostep::cli
