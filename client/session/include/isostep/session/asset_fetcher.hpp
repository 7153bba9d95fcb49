// The part of a session that gets the assets which its store lacks. Games do not use it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "isostep/play_messages.hpp"

namespace isostep {

class AssetFetcher {
public:
    /// Without a store it makes its own. It keeps what it fetches there, up to `max_bytes`.
    AssetFetcher(AssetStore* store, std::uint64_t max_bytes);

    [[nodiscard]] AssetStore& store() const { return *store_; }

    /// Holds each of these until as many calls of `release`, and asks for those that are missing.
    void hold(const std::vector<AssetId>& ids);
    void release(const std::vector<AssetId>& ids);
    /// Whether none of these, which are held, is missing.
    [[nodiscard]] bool has(const std::vector<AssetId>& ids) const;

    /// An asset's last chunk cooks it. A failure of either ends the session.
    Status take(const play::AssetChunk& chunk);
    Status take(const play::AssetRefused& refused);

    /// Forgets what was asked for and received on a stream that has ended. Nothing may be held.
    void start_stream();
    [[nodiscard]] bool has_news() const;
    void add_news_to(play::Request& request);

    [[nodiscard]] std::size_t missing_count() const { return missing_.size(); }
    [[nodiscard]] std::uint64_t received_bytes() const { return received_bytes_; }

private:
    struct Hold {
        /// Null while it is missing.
        AssetHandle asset{};
        std::size_t count = 0;
    };
    struct Kept {
        AssetId id;
        std::uint64_t size_bytes;
    };

    Status make_room(std::uint64_t size_bytes);
    Status cook_incoming();

    std::unique_ptr<AssetStore> own_store_;
    AssetStore* store_;
    std::uint64_t max_bytes_;
    /// Oldest first.
    std::deque<Kept> kept_;
    std::uint64_t kept_bytes_ = 0;

    std::map<AssetId, Hold> holds_;
    std::set<AssetId> missing_;
    /// In the order of need. One may have ceased to be missing.
    std::deque<AssetId> unasked_;
    std::set<AssetId> asked_;

    /// The chunks so far of the asset that is arriving, joined. Its id is empty if there is none.
    play::AssetChunk incoming_;
    std::uint64_t received_bytes_ = 0;
    std::uint64_t acknowledged_bytes_ = 0;
};

}  // namespace isostep
