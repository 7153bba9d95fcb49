#include "isostep/scene_file.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "isostep/printable.hpp"
#include "isostep/v1/scene.pb.h"
#include "json_reader.hpp"

namespace isostep {
namespace {

std::string place(const std::string& name, std::size_t line, const std::string& path) {
    return fmt::format("{}:{}{}{}", name, line, path.empty() ? "" : ": ", path);
}

/// Stops soon after `max_bytes`, since a pipe or a device has no size to ask for and may never end.
Result<std::string> read_bytes(const std::filesystem::path& path, std::size_t max_bytes) {
    const std::string name = printable(path.string());
    if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
        return Status{Code::invalid_argument, name, "is a folder, not a scene file"};
    }
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::array<char, 65'536> block{};
    while (file && bytes.size() <= max_bytes) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    if (file.fail() && !file.eof()) {
        const int cause = errno;
        return Status{cause == ENOENT ? Code::not_found : Code::invalid_argument, name,
                      "cannot be read: " + std::generic_category().message(cause)};
    }
    return bytes;
}

}  // namespace

Result<SceneFile> SceneFile::read(const std::filesystem::path& path, const FileLimits& limits) {
    Result<std::string> bytes = read_bytes(path, limits.max_bytes);
    if (!bytes.ok()) {
        return bytes.status();
    }
    return parse(path.string(), std::move(*bytes), limits);
}

Result<SceneFile> SceneFile::parse(const std::string& name, std::string bytes,
                                   const FileLimits& limits) {
    SceneFile file;
    file.name_ = printable(name);
    file.json_ = std::move(bytes);
    file.limits_ = limits;
    if (file.json_.size() > limits.max_bytes) {
        return Status{Code::invalid_argument, file.name_,
                      fmt::format("is larger than max_bytes, {}", limits.max_bytes)};
    }

    v1::Scene message;
    std::optional<formats::JsonError> error = formats::make_strict_json(file.json_);
    if (!error) {
        error = formats::read_json(file.json_, limits, message);
    }
    if (error) {
        return Status{Code::invalid_argument, place(file.name_, error->line, error->path),
                      error->message};
    }

    // The engine's own decoder supplies the defaults, as it does for a scene in a request.
    Result<Scene> scene = decode_scene(message.SerializeAsString());
    if (!scene.ok()) {
        return file.locate(scene.status());
    }
    file.scene_ = std::move(*scene);
    return file;
}

Status SceneFile::locate(const Status& failure) const {
    if (failure.ok()) {
        return {};
    }
    v1::Scene scratch;
    const std::size_t line = formats::find_line(json_, limits_, scratch, failure.field);
    return {failure.code, place(name_, line, failure.field), failure.message};
}

}  // namespace isostep
