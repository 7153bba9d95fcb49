#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include "assets/asset.hpp"
#include "isostep/scene.hpp"

namespace isostep {
namespace {

/// Calls `visit(id)` for each shape of the commands that names an asset.
template <class Commands, class Visit>
void for_each_named_asset(Commands& commands, const Visit& visit) {
    for (auto& command : commands) {
        if (auto* body = std::get_if<BodyDef>(&command.action)) {
            for (auto& shape : body->shapes) {
                if (auto* id = std::get_if<AssetId>(&shape.geometry)) {
                    visit(*id);
                }
            }
        }
    }
}

void replace_names(std::vector<ScriptEntry>& entries, const std::vector<AssetDef>& assets) {
    struct Named {
        const AssetDef* definition;
        /// Empty until it is needed, since a level's takes a while.
        AssetId id{};
    };
    std::map<std::string, Named> by_name;
    for (const AssetDef& asset : assets) {
        by_name.emplace(asset.name, Named{&asset});
    }
    for (ScriptEntry& entry : entries) {
        for_each_named_asset(entry.commands, [&](AssetId& name) {
            if (const auto found = by_name.find(name); found != by_name.end()) {
                Named& named = found->second;
                named.id =
                    named.id.empty() ? asset_id_of(encode_asset(*named.definition)) : named.id;
                name = named.id;
            }
        });
    }
}

/// Each once, in id order.
std::vector<AssetId> named_by(std::span<const Batch> batches) {
    std::vector<AssetId> ids;

    for (const Batch& batch : batches) {
        for_each_named_asset(batch.commands, [&](const AssetId& id) {
            // What is no id fails its batch, on every peer alike.
            if (parse_asset_id(id)) {
                ids.push_back(id);
            }
        });
    }
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

}  // namespace

// The rules' commands name only what the world's shapes use.
std::vector<AssetId> assets_named_by(const Frame& frame) { return named_by(frame.batches); }
std::vector<AssetId> assets_named_by(const Batch& batch) { return named_by({&batch, 1}); }

Script::Script(std::vector<ScriptEntry> entries, const std::vector<AssetDef>& assets)
    : entries_(std::move(entries)), by_tick_(entries_.size()) {
    replace_names(entries_, assets);
    std::iota(by_tick_.begin(), by_tick_.end(), 0);
    std::sort(by_tick_.begin(), by_tick_.end(), [&](std::size_t a, std::size_t b) {
        return std::pair(entries_[a].tick, a) < std::pair(entries_[b].tick, b);
    });
}

std::vector<std::size_t> Script::add_to(Frame& frame) const {
    std::vector<std::size_t> added;
    auto entry = std::partition_point(by_tick_.begin(), by_tick_.end(), [&](std::size_t index) {
        return entries_[index].tick < frame.tick;
    });
    for (; entry != by_tick_.end() && entries_[*entry].tick == frame.tick; ++entry) {
        frame.batches.push_back({entries_[*entry].commands});
        added.push_back(*entry);
    }
    return added;
}

}  // namespace isostep
