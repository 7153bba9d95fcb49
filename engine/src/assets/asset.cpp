#include "assets/asset.hpp"

#include "assets/sha256.hpp"

namespace isostep {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

}  // namespace

AssetKey key_of_bytes(std::string_view bytes) {
    return sha256(std::as_bytes(std::span<const char>(bytes.data(), bytes.size())));
}

AssetId id_of(const AssetKey& key) {
    AssetId id;
    for (const std::uint8_t byte : key) {
        id += hex_digits[byte >> 4U];
        id += hex_digits[byte & 15U];
    }
    return id;
}

std::optional<AssetKey> parse_asset_id(std::string_view id) {
    AssetKey key{};
    if (id.size() != 2 * key.size() || id.find_first_not_of(hex_digits) != std::string_view::npos) {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < key.size(); ++i) {
        key[i] = static_cast<std::uint8_t>(16 * hex_digits.find(id[2 * i]) +
                                           hex_digits.find(id[2 * i + 1]));
    }
    return key;
}

WorldBox scaled_bounds(const Asset& asset, const Vec3& scale) {
    const Position one = scaled(widened(asset.info.lower), widened(scale));
    const Position other = scaled(widened(asset.info.upper), widened(scale));
    return {min(one, other), max(one, other)};
}

const AssetInfo& info_of(const Asset& asset) { return asset.info; }

std::string_view bytes_of(const Asset& asset) { return asset.bytes; }

AssetId asset_id_of(std::string_view bytes) { return id_of(key_of_bytes(bytes)); }

}  // namespace isostep
