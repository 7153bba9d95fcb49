// Decides who a caller is, and what that lets it do.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "isostep/access/keys.hpp"
#include "isostep/allowance.hpp"
#include "isostep/play_requests.hpp"
#include "isostep/token.hpp"

namespace isostep::service {

/// Any thread may call any function.
class Gate {
public:
    /// With no files it is open: every caller is an admin, for good.
    Gate(std::vector<std::filesystem::path> key_files, std::string audience,
         std::uint32_t max_calls_per_s);

    /// Reads the files, and returns whether the keys have changed. After a failure the old ones
    /// stay.
    Result<bool> load_keys();
    [[nodiscard]] bool is_open() const { return key_files_.empty(); }

    /// Checks a token, and counts a call against it.
    Result<Grant> admit(const std::string& token, Time now);
    /// Whether the request of a call is worth reading, by its token and the path of its method. It
    /// counts no call, and the service still checks the role.
    Status screen(const std::string& token, std::string_view method, Time now);

private:
    struct Known {
        Grant grant;
        Allowance calls;
    };

    Result<Grant> check(const std::string& token, Time now, bool counts);
    Result<Grant> check(Known& known, Time now, bool counts) const;

    const std::vector<std::filesystem::path> key_files_;
    const std::string audience_;
    const std::uint32_t max_calls_per_s_;
    std::mutex mutex_;
    std::shared_ptr<const std::vector<Key>> keys_ = std::make_shared<std::vector<Key>>();
    /// A signature by a public key takes about a millisecond to check.
    std::unordered_map<std::string, Known> known_;
};

/// From the value of an `authorization` header. Empty unless that is `Bearer TOKEN`.
std::string bearer_token(std::string_view authorization);

/// How long it has left.
Duration time_left(const Grant& grant);
Status expired_status();

/// `least` is admin, backend or auditor.
Status check_role(const Grant& grant, Role least);
/// Whether the grant allows the join. A player's seat, id and resume token become the grant's, so
/// that it alone reclaims the seat.
Status bind_join(const Grant& grant, play::Join& join);
/// Whether one may take the other's place on an open stream.
Status check_renewal(const Grant& earlier, const Grant& later);

}  // namespace isostep::service
