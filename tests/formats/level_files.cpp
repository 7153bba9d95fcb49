#include "formats/level_files.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <png.h>

#include <array>
#include <limits>
#include <stdexcept>

namespace isostep::test {
namespace {

std::size_t add_to(Json& list, Json item) {
    list.push_back(std::move(item));
    return list.size() - 1;
}

std::string word(std::size_t number) {
    const auto value = static_cast<std::uint32_t>(number);
    return {reinterpret_cast<const char*>(&value), 4};
}

}  // namespace

Mesh unit_cube() {
    Mesh cube{.indices = {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                          2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3}};
    for (unsigned corner = 0; corner < 8; ++corner) {
        for (const unsigned bit : {4U, 2U, 1U}) {
            cube.vertices.push_back((corner & bit) != 0 ? 0.5F : -0.5F);
        }
    }
    return cube;
}

std::size_t Gltf::add_view(std::string_view bytes) {
    const Json view{{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}};
    buffer += bytes;
    buffer.resize((buffer.size() + 3) / 4 * 4);
    json["buffers"][0]["byteLength"] = buffer.size();
    return add_to(json["bufferViews"], view);
}

std::size_t Gltf::add_accessor(std::size_t view, int component_type, std::size_t width,
                               std::size_t count) {
    return add_to(json["accessors"],
                  {{"bufferView", view},
                   {"componentType", component_type},
                   {"count", count},
                   {"type", width == 1 ? "SCALAR" : "VEC" + std::to_string(width)}});
}

std::size_t Gltf::add_mesh(const Mesh& mesh) {
    Json primitive;
    primitive["attributes"]["POSITION"] = add_accessor(mesh.vertices, 5126, 3);
    if (!mesh.indices.empty()) {
        primitive["indices"] = add_accessor(mesh.indices, 5125, 1);
    }
    return add_to(json["meshes"], {{"primitives", Json::array({primitive})}});
}

std::size_t Gltf::add_draco_mesh(const Mesh& mesh, bool is_sequential) {
    draco::TriangleSoupMeshBuilder soup;
    soup.Start(static_cast<int>(mesh.indices.size() / 3));
    const int id = soup.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const auto at = [&](std::size_t corner) { return &mesh.vertices[3UL * mesh.indices[corner]]; };
    for (std::size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
        soup.SetAttributeValuesForFace(id, draco::FaceIndex(corner / 3), at(corner), at(corner + 1),
                                       at(corner + 2));
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(is_sequential ? draco::MESH_SEQUENTIAL_ENCODING
                                            : draco::MESH_EDGEBREAKER_ENCODING);
    draco::EncoderBuffer bytes;
    encoder.EncodeMeshToBuffer(*soup.Finalize(), &bytes);
    Json primitive;
    primitive["attributes"]["POSITION"] =
        add_to(json["accessors"],
               {{"componentType", 5126}, {"count", mesh.vertices.size() / 3}, {"type", "VEC3"}});
    primitive["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", add_view({bytes.data(), bytes.size()})}, {"attributes", {{"POSITION", id}}}};
    return add_to(json["meshes"], {{"primitives", Json::array({primitive})}});
}

std::size_t Gltf::add_meshopt_mesh(const Mesh& mesh) {
    std::array<unsigned char, 4096> bytes{};
    const auto add = [&](std::size_t size, const char* mode, std::size_t stride,
                         std::size_t count) {
        const std::size_t view = add_view({reinterpret_cast<const char*>(bytes.data()), size});
        Json packed = json["bufferViews"][view];
        packed.update({{"mode", mode}, {"byteStride", stride}, {"count", count}});
        json["buffers"][1] = {{"byteLength", 4096}};
        json["bufferViews"][view] = {{"buffer", 1},
                                     {"byteLength", stride * count},
                                     {"extensions", {{"EXT_meshopt_compression", packed}}}};
        return add_accessor(view, stride == 4 ? 5125 : 5126, stride / 4, count);
    };
    const std::size_t points = mesh.vertices.size() / 3;
    Json primitive;
    primitive["attributes"]["POSITION"] = add(
        meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), mesh.vertices.data(), points, 12),
        "ATTRIBUTES", 12, points);
    primitive["indices"] = add(meshopt_encodeIndexBuffer(bytes.data(), bytes.size(),
                                                         mesh.indices.data(), mesh.indices.size()),
                               "TRIANGLES", 4, mesh.indices.size());
    return add_to(json["meshes"], {{"primitives", Json::array({primitive})}});
}

std::string Gltf::text(const std::string& uri) const {
    Json all = json;
    all["buffers"][0]["uri"] = uri;
    return all.dump(1);
}

std::string Gltf::glb() const {
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" +
           text + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

std::string Png::bytes() const {
    std::vector<png_byte> data;
    for (const std::uint16_t number : numbers) {
        if (depth == 16) {
            data.push_back(static_cast<png_byte>(number / 256));
        }
        data.push_back(static_cast<png_byte>(number % 256));
    }
    std::vector<png_bytep> rows(numbers.size() / channels / columns);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = &data[row * data.size() / rows.size()];
    }
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto write = [](png_structp its, png_bytep bytes, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(its))
            ->append(reinterpret_cast<char*>(bytes), size);
    };
    png_set_write_fn(png, &file, write, nullptr);
    constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                               PNG_COLOR_TYPE_RGBA};
    png_set_IHDR(png, info, columns, static_cast<png_uint_32>(rows.size()), depth,
                 types.at(channels - 1), is_interlaced ? 1 : 0, 0, 0);
    png_set_gAMA(png, info, 0.45455);
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, 0, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

Result<SceneFile> import(const std::string& name, std::string_view bytes,
                         const LevelOptions& options, const FileLimits& limits) {
    const ScratchFolder folder;
    return SceneFile::import_level(folder.write(name, bytes), options, limits);
}

World world_of(const Result<SceneFile>& file, Tick ticks) {
    Result<World> world = file.ok() ? World::create(file->scene()) : file.status();
    if (!world.ok()) {
        throw std::runtime_error(world.status().to_string());
    }
    while (world->tick() < ticks) {
        world->step();
    }
    return *std::move(world);
}

BodyState body_named(const World& world, const std::string& name) {
    for (const BodyState& body : world.bodies()) {
        if (body.name == name) {
            return body;
        }
    }
    throw std::runtime_error("there is no body " + name);
}

double height_at(const World& world, double x, double z) {
    const std::optional<Hit> hit = *world.cast_ray({{x, 200, z}, {0, -400, 0}});
    return hit ? hit->point.y : std::numeric_limits<double>::quiet_NaN();
}

std::string notes_of(const Result<SceneFile>& file) {
    std::string text;
    for (const LevelNote& note : file->notes()) {
        text += note.reason;
        for (const std::string& place : note.places) {
            text += " @ " + place;
        }
        text += "\n";
    }
    return text;
}

}  // namespace isostep::test
