#include "isostep/access/gate.hpp"

#include <algorithm>
#include <cctype>
#include <limits>
#include <utility>

#include "isostep/assets.hpp"
#include "verification.hpp"

namespace isostep::service {
namespace {

constexpr std::size_t max_known_tokens = 65'536;
constexpr double burst_s = 5;

Status denied(const char* field, std::string message) {
    return {Code::permission_denied, field, std::move(message)};
}

std::string name_of(Role role) {
    return std::string(role_names.at(static_cast<std::size_t>(role)));
}

}  // namespace

Gate::Gate(std::vector<std::filesystem::path> key_files, std::string audience,
           std::uint32_t max_calls_per_s)
    : key_files_(std::move(key_files)),
      audience_(std::move(audience)),
      max_calls_per_s_(max_calls_per_s) {}

Result<bool> Gate::load_keys() {
    std::vector<Key> all;
    for (const std::filesystem::path& file : key_files_) {
        const Result<std::vector<Key>> keys = read_keys(file, KeyUse::checking);
        if (!keys.ok()) {
            return keys.status();
        }
        all.insert(all.end(), keys->begin(), keys->end());
    }
    const std::lock_guard lock(mutex_);
    if (all == *keys_) {
        return false;
    }
    keys_ = std::make_shared<std::vector<Key>>(std::move(all));
    known_.clear();
    return true;
}

Result<Grant> Gate::admit(const std::string& token, Time now) { return check(token, now, true); }

Status Gate::screen(const std::string& token, std::string_view method, Time now) {
    const Result<Grant> grant = check(token, now, false);
    if (grant.ok() && method != play::method_name && !check_role(*grant, Role::auditor).ok()) {
        return denied("token", "is a player's or a spectator's, and can only join its world");
    }
    return grant.status();
}

Result<Grant> Gate::check(const std::string& token, Time now, bool counts) {
    if (is_open()) {
        return Grant{.role = Role::admin,
                     .expires_at_s = std::numeric_limits<std::uint64_t>::max()};
    }
    if (token.empty()) {
        return Status{Code::unauthenticated, "token",
                      "is required, in the header `authorization: Bearer TOKEN`"};
    }
    std::unique_lock lock(mutex_);
    if (const auto found = known_.find(token); found != known_.end()) {
        return check(found->second, now, counts);
    }
    const auto keys = keys_;
    lock.unlock();
    Result<Grant> grant = verify_token(token, *keys, audience_);
    lock.lock();
    if (!grant.ok() || keys != keys_) {
        lock.unlock();
        return grant.ok() ? check(token, now, counts) : grant;
    }
    if (known_.size() >= max_known_tokens) {
        known_.clear();
    }
    const Allowance calls(max_calls_per_s_, max_calls_per_s_ * burst_s, now);
    return check(known_.emplace(token, Known{*std::move(grant), calls}).first->second, now, counts);
}

Result<Grant> Gate::check(Known& known, Time now, bool counts) const {
    if (time_left(known.grant) == Duration::zero()) {
        return expired_status();
    }
    if (counts && !known.calls.spend(now)) {
        return Status{Code::resource_exhausted, "token",
                      "has made too many calls (max_calls_per_s is " +
                          std::to_string(max_calls_per_s_) + ")"};
    }
    return known.grant;
}

std::string bearer_token(std::string_view authorization) {
    constexpr std::string_view scheme = "bearer ";
    const bool is_bearer =
        std::ranges::equal(authorization.substr(0, scheme.size()), scheme, {},
                           [](unsigned char letter) { return std::tolower(letter); });
    return is_bearer ? std::string(authorization.substr(scheme.size())) : "";
}

Duration time_left(const Grant& grant) {
    using std::chrono::seconds;
    // Longer than any process lives, yet far from overflowing a clock that counts nanoseconds.
    constexpr std::uint64_t longest_s = seconds(std::chrono::years(100)).count();
    const seconds expiry(std::min(grant.expires_at_s, unix_time_s() + longest_s));
    return std::max<Duration>(expiry - std::chrono::system_clock::now().time_since_epoch(),
                              Duration::zero());
}

Status expired_status() { return {Code::unauthenticated, "token", "has expired"}; }

Status check_role(const Grant& grant, Role least) {
    return grant.role <= least ? Status{}
                               : denied("token", "has the role " + name_of(grant.role) +
                                                     ", and this call needs " + name_of(least));
}

Status bind_join(const Grant& grant, play::Join& join) {
    if (grant.role <= Role::backend) {
        return {};
    }
    if (grant.role != Role::auditor && join.world_id != grant.world_id) {
        return denied("world_id", "is not the token's");
    }
    if (join.spectator == (grant.role == Role::player)) {
        return denied("spectator", std::string("must be ") + (join.spectator ? "false" : "true") +
                                       " for the role " + name_of(grant.role));
    }
    if (join.spectator) {
        join.player_id = grant.subject;
        return {};
    }
    if (grant.seat_id != 0 && join.seat_id != 0 && join.seat_id != grant.seat_id) {
        return denied("seat_id", "is not the token's");
    }
    if (!join.player_id.empty() && join.player_id != grant.subject) {
        return denied("player_id", "is not the token's sub");
    }
    join.seat_id = std::max(join.seat_id, grant.seat_id);
    join.player_id = grant.subject;
    // It need not be secret, since no player can choose its own.
    join.resume_token = asset_id_of(std::to_string(grant.seat_id) + " " + grant.subject);
    return {};
}

Status check_renewal(const Grant& earlier, const Grant& later) {
    const auto identity = [](const Grant& grant) {
        return std::tie(grant.role, grant.world_id, grant.seat_id, grant.subject);
    };
    return identity(earlier) == identity(later)
               ? Status{}
               : denied("access_token", "must have the same role, world, seat and sub as the last");
}

}  // namespace isostep::service
