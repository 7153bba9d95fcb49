#include "scene_writer.hpp"

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>

#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <system_error>

#include "isostep/assets.hpp"
#include "isostep/file_limits.hpp"
#include "isostep/printable.hpp"
#include "isostep/v1/scene_file.pb.h"
#include "level/add_level.hpp"

namespace isostep::formats {
namespace {

namespace fs = std::filesystem;
namespace pb = google::protobuf;

constexpr std::string_view first_key = "\"imported_from\"";

Status unwritten(const fs::path& path, const std::error_code& error) {
    return error ? Status{Code::unavailable, printable(path.string()),
                          "cannot be written: " + error.message()}
                 : Status{};
}

/// It appears whole or not at all.
Status put(const fs::path& path, std::string_view bytes) {
    const fs::path partial =
        path.parent_path() / fmt::format(".isostep-{}", std::random_device()());
    std::ofstream file(partial, std::ios::binary);
    file << bytes;
    file.close();
    std::error_code error(file ? 0 : errno, std::generic_category());
    if (!error) {
        fs::rename(partial, path, error);
    }
    std::error_code ignored;
    fs::remove(partial, ignored);
    return unwritten(path, error);
}

Status check_is_spare(const fs::path& path) {
    const std::string name = printable(path.string());
    if (is_level(path) || !path.has_filename()) {
        return {Code::invalid_argument, name, "is no name for a scene file; end it in .json"};
    }
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
        return {};
    }
    if (!fs::is_regular_file(path, ignored)) {
        return {Code::invalid_argument, name, "is a folder, a device or a pipe, not a file"};
    }
    std::string start(256, '\0');
    std::ifstream(path, std::ios::binary)
        .read(start.data(), static_cast<std::streamsize>(start.size()));
    std::erase_if(start, [](char byte) {
        return std::string_view(" \t\r\n\xEF\xBB\xBF").find(byte) != std::string_view::npos;
    });
    if (!fs::is_empty(path, ignored) && !start.starts_with(fmt::format("{{{}", first_key))) {
        return {Code::already_exists, name,
                "exists and was not written by an import, so it is left alone"};
    }
    return {};
}

std::string json_of(const pb::Message& message) {
    pb::util::JsonPrintOptions options;
    options.preserve_proto_field_names = true;
    std::string json;
    static_cast<void>(pb::util::MessageToJsonString(message, &json, options));
    return json;
}

std::string json_of(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// With each entry of a list on a line of its own, for version control.
std::string text_of(v1::SceneFile file, const std::string& source) {
    std::string text = fmt::format("{{{}: {}", first_key, json_of(source));
    const auto move_out = [&text](const char* key, auto& list) {
        for (int i = 0; i < list.size(); ++i) {
            text += i == 0 ? fmt::format(",\n \"{}\": [\n  ", key) : ",\n  ";
            text += json_of(list.Get(i));
        }
        text += list.empty() ? "" : "]";
        list.Clear();
    };
    move_out("asset_files", *file.mutable_asset_files());
    move_out("assets", *file.mutable_assets());
    move_out("bodies", *file.mutable_bodies());
    move_out("joints", *file.mutable_joints());
    move_out("seats", *file.mutable_seats());
    move_out("script", *file.mutable_script());
    const std::string rest = json_of(file).substr(1);
    return text + (rest == "}" ? "" : ",\n ") + rest + "\n";
}

}  // namespace

Status write_scene(const Scene& scene, const std::string& source, const fs::path& path) {
    if (Status status = check_is_spare(path); !status.ok()) {
        return status;
    }
    Scene rest = scene;
    rest.assets.clear();
    const fs::path folder = path.stem() += ".assets";
    v1::SceneFile file;
    for (const AssetDef& asset : scene.assets) {
        if (!asset.name.empty()) {
            rest.assets.push_back(asset);
            continue;
        }
        const std::string bytes = encode_asset(asset);
        const fs::path name = folder / (asset_id_of(bytes) + ".asset");
        std::error_code error;
        fs::create_directory(path.parent_path() / folder, error);
        if (Status status = error ? unwritten(path.parent_path() / folder, error)
                                  : put(path.parent_path() / name, bytes);
            !status.ok()) {
            return status;
        }
        file.add_asset_files(name.generic_string());
    }
    file.MergeFromString(encode_scene(rest));
    const std::string text = text_of(std::move(file), source);
    if (text.size() > FileLimits().max_bytes) {
        return {
            Code::invalid_argument, printable(path.string()),
            fmt::format(
                "would be larger than max_bytes, {}; name the level in a scene's `levels` instead",
                FileLimits().max_bytes)};
    }
    std::error_code absent;
    const fs::path target = fs::canonical(path, absent);
    return put(absent ? path : target, text);
}

}  // namespace isostep::formats
