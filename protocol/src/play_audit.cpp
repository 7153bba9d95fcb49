#include "isostep/play_audit.hpp"

#include "isostep/trace.hpp"
#include "isostep/wire.hpp"

namespace isostep::play {

std::vector<KeyRange> AuditNode::parts() const {
    std::vector<KeyRange> ranges{range};
    for (const EntityKey& cut : cuts) {
        ranges.back().end = cut;
        ranges.push_back({cut, range.end});
    }
    return ranges;
}

Status check(const Testimony& testimony) {
    const TickAccount& account = testimony.account;
    const auto bad = [](const char* field, const std::string& rule) {
        return Status{Code::invalid_argument, field, rule};
    };
    const std::string one_each = "must have " + std::to_string(section_count) + " hashes";
    if (testimony.last_agreed_tick >= testimony.tick) {
        return bad("last_agreed_tick", "must be before the tick");
    }
    if (account.sections_after.size() != section_count) {
        return bad("account.sections_after", one_each);
    }
    if (!account.sections_before.empty() && account.sections_before.size() != section_count) {
        return bad("account.sections_before", one_each + ", or none");
    }
    if (account.phase_hashes.size() > tick_phase_count) {
        return bad("account.phase_hashes", "has more hashes than there are phases");
    }
    if (account.frame.size() > max_testimony_frame_bytes) {
        return bad("account.frame",
                   "must be at most " + std::to_string(max_testimony_frame_bytes) + " bytes");
    }
    return check_text(testimony.failure, max_failure_bytes).within("failure");
}

std::string encode(const Transcript& transcript) { return wire::encode(transcript); }

Result<Transcript> decode_transcript(std::string_view bytes) {
    return wire::decode<Transcript>(bytes, wire::Unknown::skip);
}

}  // namespace isostep::play
