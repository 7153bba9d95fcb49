// Writes a whole snapshot or recording. It replaces only an earlier file of its own kind, and a
// failure leaves that one as it was.
#pragma once

#include <filesystem>
#include <string_view>

#include "isostep/status.hpp"

namespace isostep {

Status write_snapshot(const std::filesystem::path& path, std::string_view bytes);
/// It replaces neither a desync's evidence nor a recording that is still being written.
Status write_recording(const std::filesystem::path& path, std::string_view bytes);

}  // namespace isostep
