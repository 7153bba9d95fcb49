#include "verdict.hpp"

#include <algorithm>

#include "account.hpp"
#include "isostep/trace.hpp"

namespace isostep::audit {
namespace {

class Judge {
public:
    Judge(const play::Transcript& transcript, const Dispute& dispute)
        : transcript_(transcript), dispute_(dispute), server_(transcript.server) {}

    Diagnosis run() && {
        if (check_server() && transcript_.testimony) {
            diagnosis_.cause = weigh(*transcript_.testimony);
        }
        return std::move(diagnosis_);
    }

private:
    void find(std::string finding) { diagnosis_.findings.push_back(std::move(finding)); }

    bool check_server() {
        if (!agrees_with_itself(transcript_, dispute_)) {
            find(
                "The server ran its own ticks again, and did not get the hashes that it had sent.");
            find(server_.rerun_hash == dispute_.client_hash
                     ? "It got the replica's hash, so the fault is the server's."
                     : "It did not get the replica's hash either.");
            return false;
        }
        find(transcript_.server_hash_by_rules == dispute_.server_hash
                 ? "The server ran the tick again, also on one thread without SIMD, and got its "
                   "own hash."
                 : "The server ran the tick again and got its own hash, but not when its rules ran "
                   "anew, "
                   "on one thread without SIMD.");
        return true;
    }

    Cause weigh(const play::Testimony& testimony) {
        const play::TickAccount& client = testimony.account;
        if (differed_before(transcript_)) {
            find(
                "The replica's hash agreed after the tick before, but its state no longer had that "
                "hash when this tick began.");
            return Cause::outside_change;
        }
        if (!client.sections_before.empty()) {
            find("The replica's save from just before the tick has the server's state.");
        }
        if (client.frame_checksum != server_.frame_checksum) {
            find("The frame that the replica applied is not the one that the server sealed.");
            return Cause::frames;
        }
        find("Both applied the same frame.");
        if (!testimony.failure.empty()) {
            find("The replica's world failed: " + testimony.failure);
        }
        return client.rerun_hash == testimony.hash ? weigh_repeated(testimony)
                                                   : weigh_single(testimony);
    }

    /// The replica's re-run did not end as its world had.
    Cause weigh_single(const play::Testimony& testimony) {
        const bool is_right = testimony.account.rerun_hash == dispute_.server_hash;
        find(is_right ? "The replica ran the tick again, and then got the server's hash."
                      : "The replica ran the tick again, and got a third hash.");
        if (testimony.changed_after_advance) {
            find("Its hash was right when advance returned, and was changed after that.");
            return Cause::outside_change;
        }
        if (testimony.failure.empty() &&
            sum_of(testimony.account.sections_after) != testimony.hash) {
            find(
                "Its digests, computed afresh, do not add up to its hash. So something other than "
                "the engine wrote to an entity at rest, which its save did not see. If the tick "
                "woke "
                "that entity, it need not be the first that is listed.");
            return Cause::outside_change;
        }
        if (!testimony.failure.empty() && testimony.ran_rules &&
            !testimony.account.sections_before.empty()) {
            return Cause::rules;
        }
        find(testimony.account.sections_before.empty()
                 ? "It had not hashed every tick. With a hash interval of 1, the next audit can "
                   "say more."
                 : "Either something wrote to its world during the tick, or its step is not "
                   "repeatable.");
        return Cause::undecided;
    }

    Cause weigh_repeated(const play::Testimony& testimony) {
        find("The replica ran the tick again, and got its own hash again.");
        const std::optional<TickPhase> phase =
            first_differing_phase(server_.phase_hashes, testimony.account.phase_hashes);
        if (!phase) {
            find("Yet it gives the server's hash for every phase, which cannot both be true.");
            return Cause::undecided;
        }
        diagnosis_.phase = phase_name(*phase);
        find("Their hashes first differ after the phase " + diagnosis_.phase + ".");
        if (phase == TickPhase::rules_before_step || phase == TickPhase::rules_after_step) {
            return testimony.ran_rules ? Cause::rules : Cause::frames;
        }
        return weigh_builds(count_differing_assets(testimony.account) > 0);
    }

    // A build that fuses also cooks other bits, so that comes before the assets.
    Cause weigh_builds(bool assets_differ) {
        const Build& server = dispute_.server_build;
        const Build& client = dispute_.client_build;
        const bool fuses = server.fuses_multiply_add != client.fuses_multiply_add;
        const bool other_version =
            !client.release.empty() && (server.release != client.release ||
                                        server.simulation_version != client.simulation_version);
        if (fuses) {
            find(std::string(client.fuses_multiply_add ? "The replica's" : "The server's") +
                 " engine was compiled to fuse multiply and add. It needs -ffp-contract=off.");
        }
        if (other_version) {
            find("The replica's engine is release " + client.release + ", and the server's " +
                 server.release +
                 ". Replaying the evidence with each on one machine would confirm that this "
                 "matters.");
        }
        if (!fuses && (assets_differ || other_version)) {
            return assets_differ ? Cause::asset : Cause::version;
        }
        return Cause::arithmetic;
    }

    std::size_t count_differing_assets(const play::TickAccount& client) {
        constexpr std::size_t most_named = 4;
        std::size_t count = 0;
        for (const play::AssetDigest& own : server_.assets) {
            const auto differs = [&](const play::AssetDigest& other) {
                return other.asset_id == own.asset_id && other.digest != own.digest;
            };
            if (std::any_of(client.assets.begin(), client.assets.end(), differs) &&
                ++count <= most_named) {
                find("The replica's cooked copy of the asset " + own.asset_id +
                     " is not the server's.");
            }
        }
        return count;
    }

    const play::Transcript& transcript_;
    const Dispute& dispute_;
    const play::TickAccount& server_;
    Diagnosis diagnosis_;
};

}  // namespace

bool agrees_with_itself(const play::Transcript& transcript, const Dispute& dispute) {
    const play::TickAccount& server = transcript.server;
    return sum_of(server.sections_before) == dispute.agreed_hash &&
           sum_of(server.sections_after) == dispute.server_hash &&
           server.rerun_hash == dispute.server_hash;
}

bool differed_before(const play::Transcript& transcript) {
    return transcript.testimony && !transcript.testimony->account.sections_before.empty() &&
           transcript.testimony->account.sections_before != transcript.server.sections_before;
}

Diagnosis verdict(const play::Transcript& transcript, const Dispute& dispute) {
    return Judge(transcript, dispute).run();
}

}  // namespace isostep::audit
