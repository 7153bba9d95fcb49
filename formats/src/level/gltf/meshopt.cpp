#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>

#include "level/gltf/compression.hpp"

namespace isostep::formats::gltf {
namespace {

/// At best, two bits stand for 16 bytes.
constexpr std::size_t max_expansion = 64;

// The library only asserts that the sizes suit it.
void require(bool holds, const Value& extension) {
    if (!holds) {
        extension.refuse("has a count or a byteStride that its mode or its filter does not allow");
    }
}

void apply_filter(const Value& extension, std::string& data, std::size_t count,
                  std::size_t stride) {
    const Value filter = extension["filter"];
    switch (filter ? filter.choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}) : 0) {
        case 1:
            require(stride == 4 || stride == 8, extension);
            meshopt_decodeFilterOct(data.data(), count, stride);
            break;
        case 2:
            require(stride == 8, extension);
            meshopt_decodeFilterQuat(data.data(), count, stride);
            break;
        case 3:
            require(stride % 4 == 0, extension);
            meshopt_decodeFilterExp(data.data(), count, stride);
            break;
        default:
            break;
    }
}

}  // namespace

std::string unpack_meshopt(const Value& extension, std::string_view bytes,
                           const FileLimits& limits) {
    const std::size_t count = extension["count"].count();
    const std::size_t stride = extension["byteStride"].count();
    const std::size_t mode = extension["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"});
    require(mode == 0 ? stride > 0 && stride <= 256 && stride % 4 == 0
                      : (stride == 2 || stride == 4) && (mode == 2 || count % 3 == 0),
            extension);
    if (count * stride > std::min(max_expansion * bytes.size(), limits.max_level_bytes)) {
        extension.refuse(fmt::format("cannot unpack {} bytes of meshopt data to {}", bytes.size(),
                                     count * stride));
    }
    std::string data(count * stride, '\0');
    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const Decoder decode =
        std::array<Decoder, 3>{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                               meshopt_decodeIndexSequence}
            .at(mode);
    if (decode(data.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()),
               bytes.size()) != 0) {
        extension.refuse(
            "holds meshopt data that is damaged, or of a later version than "
            "EXT_meshopt_compression has");
    }
    apply_filter(extension, data, count, stride);
    return data;
}

}  // namespace isostep::formats::gltf
