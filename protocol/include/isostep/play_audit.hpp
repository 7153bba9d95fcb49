// What a replica and the server say to find a desync. proto/isostep/v1/play_audit.proto describes
// each member.
#pragma once

#include <string>
#include <vector>

#include "isostep/desync_report.hpp"

namespace isostep::play {

// Together these keep a testimony, and an answer, within one request.
inline constexpr std::size_t max_testimony_frame_bytes = 8192;
inline constexpr std::size_t max_testimony_assets = 256;
inline constexpr std::size_t max_failure_bytes = 1024;
inline constexpr std::size_t max_audit_nodes = 32;
inline constexpr std::size_t max_node_parts = 32;
inline constexpr std::size_t max_node_records = 4;
inline constexpr std::size_t max_answer_record_bytes = std::size_t{32} << 10U;

struct AssetDigest {
    AssetId asset_id{};
    Hash digest = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "asset_id", &AssetDigest::asset_id),
                         field(2, "digest", &AssetDigest::digest)};
    }
};

/// What a peer holds of one tick, and what running it again gave.
struct TickAccount {
    std::vector<Hash> sections_before{};
    std::vector<Hash> sections_after{};
    Hash frame_checksum = 0;
    std::string frame{};
    std::vector<Hash> phase_hashes{};
    Hash rerun_hash = 0;
    std::vector<AssetDigest> assets{};

    static constexpr auto fields() {
        using R = TickAccount;
        return FieldList{field(1, "sections_before", &R::sections_before, up_to(section_count)),
                         field(2, "sections_after", &R::sections_after, up_to(section_count)),
                         field(3, "frame_checksum", &R::frame_checksum),
                         field(4, "frame", &R::frame, {.binary = true}),
                         field(5, "phase_hashes", &R::phase_hashes),
                         field(6, "rerun_hash", &R::rerun_hash),
                         field(7, "assets", &R::assets, up_to(max_testimony_assets))};
    }
};

struct Testimony {
    Epoch epoch = 0;
    Tick tick = 0;
    Tick last_agreed_tick = 0;
    Hash hash = 0;
    TickAccount account{};
    bool ran_rules = false;
    bool changed_after_advance = false;
    std::string failure{};

    static constexpr auto fields() {
        using R = Testimony;
        return FieldList{field(1, "epoch", &R::epoch),
                         field(2, "tick", &R::tick),
                         field(3, "last_agreed_tick", &R::last_agreed_tick),
                         field(4, "hash", &R::hash),
                         field(5, "account", &R::account),
                         field(6, "ran_rules", &R::ran_rules),
                         field(7, "changed_after_advance", &R::changed_after_advance),
                         field(8, "failure", &R::failure)};
    }
};

struct AuditNode {
    std::string section{};
    KeyRange range{};
    /// Without any, it asks for the range's records.
    std::vector<EntityKey> cuts{};

    /// Into which the cuts divide the range.
    [[nodiscard]] std::vector<KeyRange> parts() const;

    static constexpr auto fields() {
        return FieldList{field(1, "section", &AuditNode::section),
                         field(2, "range", &AuditNode::range),
                         field(3, "cuts", &AuditNode::cuts, up_to(max_node_parts - 1))};
    }
};

struct AuditQuestion {
    std::uint64_t number = 0;
    Epoch epoch = 0;
    Tick tick = 0;
    bool before = false;
    std::vector<AuditNode> nodes{};

    static constexpr auto fields() {
        using R = AuditQuestion;
        return FieldList{field(1, "number", &R::number), field(2, "epoch", &R::epoch),
                         field(3, "tick", &R::tick), field(4, "before", &R::before),
                         field(5, "nodes", &R::nodes, up_to(max_audit_nodes))};
    }
};

struct NodeAnswer {
    std::vector<Hash> hashes{};
    std::vector<std::string> records{};
    bool omits_records = false;

    static constexpr auto fields() {
        return FieldList{field(1, "hashes", &NodeAnswer::hashes, up_to(max_node_parts)),
                         field(2, "records", &NodeAnswer::records,
                               {.max_size = max_node_records, .binary = true}),
                         field(3, "omits_records", &NodeAnswer::omits_records)};
    }
};

struct AuditAnswer {
    std::uint64_t number = 0;
    std::vector<NodeAnswer> nodes{};

    static constexpr auto fields() {
        return FieldList{field(1, "number", &AuditAnswer::number),
                         field(2, "nodes", &AuditAnswer::nodes, up_to(max_audit_nodes))};
    }
};

/// The server is done with a desync.
struct AuditEnded {
    Epoch epoch = 0;
    Tick tick = 0;
    Cause cause = Cause::undecided;
    std::string summary{};

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &AuditEnded::epoch), field(2, "tick", &AuditEnded::tick),
                         field(3, "cause", &AuditEnded::cause),
                         field(4, "summary", &AuditEnded::summary)};
    }
};

/// All that a diagnosis is drawn from, beside the server's state and frame.
struct Transcript {
    TickAccount server{};
    Hash server_hash_by_rules = 0;
    std::optional<Testimony> testimony{};
    std::vector<AuditAnswer> answers{};

    static constexpr auto fields() {
        using R = Transcript;
        return FieldList{field(1, "server", &R::server),
                         field(2, "server_hash_by_rules", &R::server_hash_by_rules),
                         field(3, "testimony", &R::testimony), field(4, "answers", &R::answers)};
    }
};

Status check(const Testimony& testimony);

std::string encode(const Transcript& transcript);
Result<Transcript> decode_transcript(std::string_view bytes);

}  // namespace isostep::play
