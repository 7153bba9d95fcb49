#include "level/level_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "isostep/printable.hpp"
#include "isostep/world.hpp"

namespace isostep::formats {
namespace {

/// In the order of `LengthUnit`.
constexpr std::array metres{1.0, 0.01, 0.001, 0.0254, 0.3048};

void spend(std::size_t& spent, std::size_t count, std::size_t limit, const char* what) {
    if (count > limit - spent) {
        throw Refusal{"", fmt::format("makes more {0} than max_level_{0}, {1}", what, limit)};
    }
    spent += count;
}

std::uint32_t take_id(std::uint64_t& next) {
    if (next > std::numeric_limits<std::uint32_t>::max()) {
        throw Refusal{"", "needs ids that do not fit 32 bits"};
    }
    return static_cast<std::uint32_t>(next++);
}

}  // namespace

LevelBuilder::LevelBuilder(GrowingScene& target, const std::filesystem::path& file,
                           const LevelOptions& options)
    : target_(target),
      file_(file),
      options_(options),
      name_(printable(file.string())),
      unit_(metres.at(static_cast<std::size_t>(options.units)) * options.scale *
            target.scene.settings.length_scale),
      next_body_id_(options.first_id != 0 ? options.first_id : target.next_body_id) {}

Matrix LevelBuilder::basis() const {
    const glm::dmat3 z_up{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    return {(options_.up == UpAxis::z ? z_up : glm::dmat3(1)) * unit_};
}

Matrix LevelBuilder::placement() const {
    const Position& at = options_.position;
    return Transform{{at.x, at.y, at.z}, widened(options_.rotation)}.matrix();
}

std::size_t LevelBuilder::add_body(const std::string& name, BodyType type, const Matrix& transform,
                                   const std::string& place) {
    spend(target_.spent.parts, 1, limits().max_level_parts, "parts");
    const Transform pose = Transform::of(transform);
    // Adding 0 makes a negative 0 positive.
    const glm::dvec3 at = pose.position + 0.0;
    BodyDef body{.id = take_id(next_body_id_),
                 .name = options_.name_prefix + name.substr(0, limits::max_name_bytes + 1),
                 .type = type,
                 .position = {at.x, at.y, at.z},
                 .rotation = narrowed(pose.rotation)};
    if (!check_text(body.name, limits::max_name_bytes).ok()) {
        body.name = printable(body.name.substr(0, limits::max_name_bytes / 4));
        warn("a name that is too long or not UTF-8 is cut short, or has its bytes spelt out",
             place);
    }
    target_.next_body_id = std::max(target_.next_body_id, next_body_id_);
    append(target_.scene.bodies, std::move(body), target_.origins["bodies"], origin(place));
    poses_.push_back(pose.unscaled());
    return target_.scene.bodies.size() - 1;
}

Matrix LevelBuilder::into(std::size_t body) const {
    const Transform& pose = poses_.at(body - first_body_);
    const glm::dquat back = glm::conjugate(pose.rotation);
    return Transform{back * -pose.position, back}.matrix();
}

MassProperties LevelBuilder::mass_of(std::size_t body, const std::string& place) {
    if (const auto known = masses_.find(body); known != masses_.end()) {
        return known->second;
    }
    BodyDef alone = this->body(body);
    std::erase_if(alone.shapes, [this](const ShapeDef& shape) {
        const auto* const id = std::get_if<AssetId>(&shape.geometry);
        return id != nullptr && !hulls_.find(*id);
    });
    const Settings settings{.length_scale = target_.scene.settings.length_scale};
    const Result<World> world =
        World::create({.settings = settings, .bodies = {alone}}, {.assets = &hulls_});
    if (!world.ok()) {
        throw Refusal{place, "joins a body that cannot be made: " + world.status().to_string()};
    }
    return masses_[body] = world->mass_properties(alone.id).value();
}

void LevelBuilder::add_shape(std::size_t body, ShapeDef shape) {
    spend(target_.spent.parts, 1, limits().max_level_parts, "parts");
    collides_ = collides_ || !shape.sensor;
    this->body(body).shapes.push_back(std::move(shape));
}

void LevelBuilder::add_joint(JointDef joint, const std::string& place) {
    spend(target_.spent.parts, 1, limits().max_level_parts, "parts");
    joint.id = take_id(target_.next_joint_id);
    append(target_.scene.joints, joint, target_.origins["joints"], origin(place));
}

AssetId LevelBuilder::add_asset(AssetDef asset, const std::string& place) {
    if (const Mesh* const mesh = std::get_if<Mesh>(&asset.geometry)) {
        used_materials_.insert(mesh->triangle_materials.begin(), mesh->triangle_materials.end());
    }
    AssetId id = asset_id_of(encode_asset(asset));
    if (target_.asset_ids.insert(id).second) {
        append(target_.scene.assets, std::move(asset), target_.origins["assets"], origin(place));
    }
    return id;
}

std::optional<AssetId> LevelBuilder::add_hull(Hull hull, const std::string& place) {
    AssetDef asset{std::move(hull)};
    return hulls_.add(asset).ok() ? std::optional(add_asset(std::move(asset), place))
                                  : std::nullopt;
}

void LevelBuilder::check_triangles(std::size_t count) const {
    std::size_t spent = target_.spent.triangles;
    spend(spent, count, limits().max_level_triangles, "triangles");
}

void LevelBuilder::count_triangles(std::size_t count) {
    spend(target_.spent.triangles, count, limits().max_level_triangles, "triangles");
}

void LevelBuilder::count_vertices(std::size_t count) {
    spend(target_.spent.vertices, count, limits().max_level_vertices, "vertices");
}

void LevelBuilder::warn(const std::string& reason, const std::string& place) {
    note(reason, place, true);
}

void LevelBuilder::mention(const std::string& reason, const std::string& place) {
    note(reason, place, false);
}

void LevelBuilder::note(const std::string& reason, const std::string& place, bool is_warning) {
    const auto [entry, is_new] = note_by_reason_.emplace(reason, target_.notes.size());
    if (is_new) {
        target_.notes.push_back({name_, reason, {}, is_warning});
    }
    std::vector<std::string>& places = target_.notes[entry->second].places;
    if (!place.empty() && (places.empty() || places.back() != place)) {
        places.push_back(place);
    }
}

void LevelBuilder::report(double share) const {
    if (target_.progress) {
        target_.progress(name_, share);
    }
}

void LevelBuilder::finish() {
    for (std::uint32_t i = 0; i < options_.materials.size(); ++i) {
        if (!used_materials_.contains(i + 1)) {
            warn("no face of a mesh has the material", excerpt(options_.materials[i].name));
        }
    }
    if (!collides_) {
        warn("nothing in it collides");
    }
    report(1);
}

std::string LevelBuilder::origin(const std::string& place) const {
    return place.empty() ? name_ : name_ + ": " + place;
}

}  // namespace isostep::formats
