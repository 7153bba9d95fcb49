#include "level/gltf/document.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "isostep/printable.hpp"
#include "json_reader.hpp"
#include "level/gltf/compression.hpp"
#include "word_text.hpp"

namespace isostep::formats::gltf {
namespace {

using namespace std::string_view_literals;

constexpr auto supported = std::to_array<std::string_view>(
    {"KHR_physics_rigid_bodies", "KHR_implicit_shapes", "OMI_physics_body", "OMI_physics_shape",
     "OMI_physics_joint", "OMI_collider", "KHR_draco_mesh_compression", "EXT_meshopt_compression",
     "KHR_meshopt_compression", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"});
/// The name of an extension that changes no geometry has one of these.
constexpr auto harmless = std::to_array<std::string_view>(
    {"_material", "_texture", "_light", "_technique", "_audio", "_animation", "_xmp", "_lod",
     "_node_visibility", "_node_selectability", "_node_hoverability", "GODOT_single_root"});

std::size_t word_at(std::string_view bytes, std::size_t offset) {
    return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&bytes[offset]));
}

std::string percent_decoded(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = 0;
        const char* const digits = text.data() + at + 1;
        const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        plain += is_escape ? static_cast<char>(byte) : text[at];
        at += is_escape ? 2 : 0;
    }
    return plain;
}

}  // namespace

Document::Document(LevelBuilder& builder) : builder_(builder) {}
Document::~Document() = default;

std::string_view Document::split_glb() {
    std::string_view file = glb_;
    if (file.size() < 12 || word_at(file, 8) > file.size()) {
        throw Refusal{fmt::format("byte {}", file.size()),
                      file.size() < 12 ? "the file ends within its header"
                                       : fmt::format("the file ends here, but its header says {}",
                                                     word_at(file, 8))};
    }
    if (word_at(file, 4) != 2) {
        throw Refusal{"byte 4",
                      fmt::format("is GLB version {}, and only 2 is read", word_at(file, 4))};
    }
    file = file.substr(0, word_at(file, 8));
    std::optional<std::string_view> json;
    for (std::size_t at = 12; at < file.size(); at += 8 + word_at(file, at)) {
        if (file.size() - at < 8 || word_at(file, at) > file.size() - at - 8) {
            throw Refusal{fmt::format("byte {}", at), "a chunk runs past the end of the file"};
        }
        const std::string_view type = file.substr(at + 4, 4);
        if (auto& chunk = type == "JSON" ? json : glb_buffer_;
            !chunk && (type == "JSON" || type == "BIN\0"sv)) {
            chunk = file.substr(at + 8, word_at(file, at));
        }
    }
    if (!json) {
        throw Refusal{"byte 12", "has no JSON chunk"};
    }
    // Some programs pad it with zeros.
    return json->substr(0, json->find_last_not_of('\0') + 1);
}

Status Document::parse(std::string bytes) {
    size_bytes_ = bytes.size();
    if (bytes.starts_with("glTF")) {
        glb_ = std::move(bytes);
        bytes = split_glb();
    } else if (lower_case(builder_.file().extension().string()) == ".glb" &&
               bytes.find("\"asset\"") == std::string::npos) {
        throw Refusal{"byte 0", "does not start with \"glTF\", as a GLB file must"};
    }
    json_ = std::make_unique<nlohmann::json>();
    std::optional<TextError> error = make_strict_json(bytes);
    error = error ? error : read_json(bytes, builder_.limits(), *json_);
    if (error) {
        return status_of(builder_.file().string(), *error);
    }
    root_ = {json_.get(), ""};
    if (const Value version = root_["asset"]["version"]; !version.text().starts_with("2.")) {
        version.refuse("is " + excerpt(version.text()) + ", and only glTF 2 is read");
    }
    check_extensions();
    return {};
}

void Document::check_extensions() {
    for (const char* list : {"extensionsRequired", "extensionsUsed"}) {
        for (const Value& each : root_[list].items()) {
            const std::string_view name = each.text();
            const auto is_in_name = [&](std::string_view part) {
                return name.find(part) != std::string_view::npos;
            };
            if (std::ranges::find(supported, name) != supported.end()) {
                continue;
            }
            if (std::ranges::any_of(harmless, is_in_name)) {
                builder_.mention("an extension that changes no geometry is ignored", excerpt(name));
            } else if (list == "extensionsRequired"sv) {
                each.refuse("is " + excerpt(name) + ", which is not supported");
            } else {
                builder_.warn("an unknown extension is ignored", excerpt(name));
            }
        }
    }
}

void Document::count_bytes(std::size_t count, const Value& owner) {
    size_bytes_ += count;
    if (size_bytes_ > builder_.limits().max_level_bytes) {
        owner.refuse(fmt::format("makes the level larger than max_level_bytes, {}",
                                 builder_.limits().max_level_bytes));
    }
}

std::string Document::read_uri(const Value& uri) {
    const std::string_view text = uri.text();
    if (text.starts_with("data:")) {
        constexpr std::string_view mark = ";base64,";
        const std::size_t start = text.find(mark);
        const std::string_view encoded =
            start == std::string_view::npos ? "!" : text.substr(start + mark.size());
        std::string bytes;
        if (!absl::Base64Unescape({encoded.data(), encoded.size()}, &bytes)) {
            uri.refuse("is a data URI that does not hold base64");
        }
        return bytes;
    }
    const std::string name = percent_decoded(text);
    if (name.starts_with('/') || name.starts_with('\\') || name.find(':') < name.find('/') ||
        name.find('\0') != std::string::npos) {
        uri.refuse("is " + excerpt(text) +
                   ", and must be a relative path or a data URI: nothing is fetched");
    }
    Result<std::string> bytes =
        read_named_file(path_from(builder_.file().parent_path(), name),
                        builder_.limits().max_level_bytes, "max_level_bytes");
    if (!bytes.ok()) {
        uri.refuse(bytes.status().to_string());
    }
    count_bytes(bytes->size(), uri);
    return *std::move(bytes);
}

std::string_view Document::buffer(const Value& index) {
    const std::size_t number = index.index_in(root_["buffers"]);
    const Value buffer = root_["buffers"].at(number);
    const bool is_in_glb = number == 0 && glb_buffer_ && !buffer["uri"];
    if (!is_in_glb && !buffers_.contains(number)) {
        buffers_[number] = read_uri(buffer["uri"]);
    }
    const std::string_view bytes = is_in_glb ? *glb_buffer_ : buffers_[number];
    const Value length = buffer["byteLength"];
    if (length.count() > bytes.size()) {
        length.refuse(
            fmt::format("is {}, but its data has only {} bytes", length.count(), bytes.size()));
    }
    return bytes.substr(0, length.count());
}

std::string_view Document::stretch(const Value& owner) {
    const std::string_view bytes = buffer(owner["buffer"]);
    const std::size_t start = owner["byteOffset"].count(0);
    const std::size_t length = owner["byteLength"].count();
    if (start + length > bytes.size()) {
        owner.refuse(fmt::format("ends at byte {}, but its buffer has only {}", start + length,
                                 bytes.size()));
    }
    return bytes.substr(start, length);
}

std::string_view Document::view(const Value& index) {
    const std::size_t number = index.index_in(root_["bufferViews"]);
    const Value view = root_["bufferViews"].at(number);
    const Value packed = view.extension("EXT_meshopt_compression")
                             .or_else(view.extension("KHR_meshopt_compression"));
    if (!packed) {
        return stretch(view);
    }
    if (!unpacked_views_.contains(number)) {
        unpacked_views_[number] = unpack_meshopt(packed, stretch(packed), builder_.limits());
        count_bytes(unpacked_views_[number].size(), packed);
    }
    return unpacked_views_[number];
}

}  // namespace isostep::formats::gltf
