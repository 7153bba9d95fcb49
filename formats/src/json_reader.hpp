// Reads strict JSON into a protobuf message or a tree, knowing the line of every value.
#pragma once

#include <google/protobuf/message.h>

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "isostep/scene_file.hpp"
#include "json_text.hpp"

namespace isostep::formats {

[[nodiscard]] std::optional<TextError> read_json(const std::string& json, const FileLimits& limits,
                                                 google::protobuf::Message& message);
[[nodiscard]] std::optional<TextError> read_json(const std::string& json, const FileLimits& limits,
                                                 nlohmann::json& tree);

/// The line of the value at `path` or, if the text lacks it, of the nearest value around it. It
/// reads the text again, into `scratch`, so that a text without errors costs no table of lines.
std::size_t find_line(const std::string& json, const FileLimits& limits,
                      google::protobuf::Message& scratch, std::string_view path);

}  // namespace isostep::formats
