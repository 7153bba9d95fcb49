// What a file is, and whether it may be replaced. Everything here throws `Failure`.
#pragma once

#include <cstdint>
#include <filesystem>

#include "isostep/inventory.hpp"

namespace isostep::recording {

enum class FileKind : std::uint8_t { empty, recording, other_database, other };

/// By its first bytes. Throws if it cannot be read, or is a recording that is cut short.
FileKind kind_of(const std::filesystem::path& path, bool check_size = true);
/// Whether a crash has left SQLite's journal beside it.
bool has_journal(const std::filesystem::path& path);

/// Of a file that is no recording. It fails if the file is no snapshot either.
Result<Inventory> read_snapshot(const std::filesystem::path& path);

/// Throws unless the file is empty, or a recording that is no evidence and has no writer.
void require_spare_recording(const std::filesystem::path& path);

}  // namespace isostep::recording
