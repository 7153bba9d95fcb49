#pragma once

#include "assets/asset.hpp"

namespace isostep {

/// Reads, checks and cooks the bytes whose hash is `key`. A compound's hulls become assets of the
/// store.
Result<AssetHandle> cook_asset(const AssetKey& key, std::string bytes, AssetStore& store);

}  // namespace isostep
