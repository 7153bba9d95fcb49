#include "account.hpp"

#include <numeric>

namespace isostep::audit {

std::vector<Hash> section_hashes(const Inventory& inventory) {
    std::vector<Hash> hashes(section_count);
    for (const Section section : all_sections) {
        hashes[static_cast<std::size_t>(section)] = inventory.hash(section);
    }
    return hashes;
}

Hash sum_of(const std::vector<Hash>& hashes) {
    return std::accumulate(hashes.begin(), hashes.end(), Hash{0});
}

void account_for(const Frame& frame, const World& world, play::TickAccount& account) {
    Frame sealed = frame;
    sealed.rule_commands.reset();
    account.frame_checksum = checksum(encode_frame(sealed));
    if (std::string bytes = encode_frame(frame); bytes.size() <= play::max_testimony_frame_bytes) {
        account.frame = std::move(bytes);
    }
    for (const AssetHandle& asset : world.assets()) {
        if (account.assets.size() < play::max_testimony_assets) {
            account.assets.push_back({info_of(*asset).id, cooked_digest(*asset)});
        }
    }
}

}  // namespace isostep::audit
