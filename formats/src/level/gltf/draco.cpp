#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

#include <array>

#include "isostep/printable.hpp"
#include "level/gltf/compression.hpp"

namespace isostep::formats::gltf {
namespace {

/// A flat grid, which packs best, has some hundreds.
constexpr std::size_t max_triangles_per_byte = 4096;

struct Counts {
    std::uint32_t triangles = 0;
    std::uint32_t vertices = 0;
};

/// Of version 2.2 of the bitstream, which glTF requires. The decoder allocates on their word.
std::optional<Counts> counts_in(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.version_major != 2 || header.version_minor != 2 ||
        header.encoder_type != draco::TRIANGULAR_MESH) {
        return std::nullopt;
    }
    if (draco::GeometryMetadata metadata;
        (header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
        return std::nullopt;
    }
    Counts counts;
    const auto read = [&](std::uint32_t& count) { return draco::DecodeVarint(&count, &buffer); };
    std::uint8_t traversal = 0;
    const bool is_read =
        header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
            ? read(counts.triangles) && read(counts.vertices)
            : buffer.Decode(&traversal) && read(counts.vertices) && read(counts.triangles);
    return is_read ? std::optional(counts) : std::nullopt;
}

}  // namespace

Mesh unpack_draco(const Value& extension, std::string_view bytes, LevelBuilder& builder) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const std::optional<Counts> counts = counts_in(buffer);
    if (!counts ||
        std::max(counts->triangles, counts->vertices) > max_triangles_per_byte * bytes.size()) {
        extension.refuse("holds no Draco mesh of version 2.2, or too few bytes for its counts");
    }
    builder.count_vertices(std::max<std::size_t>(counts->vertices, counts->triangles));
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        extension.refuse("holds damaged Draco data: " +
                         printable(decoded.status().error_msg_string()));
    }
    const draco::Mesh& packed = *decoded.value();
    const Value id = extension["attributes"]["POSITION"];
    const draco::PointAttribute* const positions =
        packed.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.count()));
    Mesh mesh;
    for (draco::PointIndex point(0); point < packed.num_points(); ++point) {
        std::array<float, 3> place{};
        if (positions == nullptr || positions->mapped_index(point).value() >= positions->size() ||
            !positions->ConvertValue<float, 3>(positions->mapped_index(point), place.data())) {
            id.refuse("names no positions in the Draco data");
        }
        mesh.vertices.insert(mesh.vertices.end(), place.begin(), place.end());
    }
    for (draco::FaceIndex face(0); face < packed.num_faces(); ++face) {
        for (const draco::PointIndex& corner : packed.face(face)) {
            if (corner >= packed.num_points()) {
                extension.refuse("holds damaged Draco data: a face names no vertex");
            }
            mesh.indices.push_back(corner.value());
        }
    }
    return mesh;
}

}  // namespace isostep::formats::gltf
