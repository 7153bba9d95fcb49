// Between a grant and its signed claims.
#include "isostep/token.hpp"

#include <jwt.h>
#include <openssl/err.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <limits>
#include <memory>
#include <nlohmann/json.hpp>

#include "verification.hpp"

namespace isostep {
namespace {

using Json = nlohmann::json;
using Jwt = std::unique_ptr<jwt_t, decltype(&jwt_free)>;
using service::Key;

/// How far the signer's clock may be ahead, for `nbf`.
constexpr double max_clock_skew_s = 60;
/// The year 10,000. A later `exp` is in milliseconds by mistake, and would never come.
constexpr std::uint64_t last_second = 253'402'300'800;

Status bad(const char* claim, const char* rule) { return {Code::invalid_argument, claim, rule}; }

Status check(const Grant& grant) {
    const bool is_of_world = grant.role == Role::player || grant.role == Role::spectator;
    if (is_of_world == grant.world_id.empty()) {
        return bad("world", is_of_world ? "is required for a player or a spectator"
                                        : "is only for a player or a spectator");
    }
    if (grant.role != Role::player && grant.seat_id != 0) {
        return bad("seat", "is only for a player");
    }
    if (grant.role == Role::player && grant.seat_id == 0 && grant.subject.empty()) {
        return bad("sub", "is required for a player who has no seat");
    }
    if (grant.expires_at_s == 0 || grant.expires_at_s >= last_second) {
        return bad("exp", "is required, in seconds since 1970");
    }
    const Status subject = check(SeatAssignment{.player_id = grant.subject});
    return subject.ok() ? subject : Status{subject.code, "sub", subject.message};
}

/// Takes over a string of libjwt's.
std::string owned(char* text) {
    const std::unique_ptr<char, decltype(&std::free)> holder(text, std::free);
    return text == nullptr ? "" : text;
}

const unsigned char* bytes_of(const Key& key) {
    return reinterpret_cast<const unsigned char*>(key.bytes.c_str());
}

// The token names its own algorithm. That must suit the key, or a public key could serve as a
// secret.
std::optional<std::string> claims_signed_by(const Key& key, const std::string& token) {
    jwt_t* decoded = nullptr;
    const int error =
        jwt_decode(&decoded, token.c_str(), bytes_of(key), static_cast<int>(key.bytes.size()));
    const Jwt jwt(decoded, jwt_free);
    ERR_clear_error();
    if (error != 0 || !std::string_view(jwt_alg_str(jwt_get_alg(decoded)))
                           .starts_with(key.algorithm.substr(0, 2))) {
        return std::nullopt;
    }
    return owned(jwt_get_grants_json(decoded, nullptr));
}

bool is_for(const Json& claims, const std::string& audience) {
    const Json named = claims.value("aud", Json());
    if (audience.empty()) {
        return named.is_null();
    }
    return named.is_array() ? std::find(named.begin(), named.end(), Json(audience)) != named.end()
                            : named == audience;
}

Result<Grant> read_claims(const Json& claims, const std::string& audience) {
    for (const char* name : {"role", "world", "sub"}) {
        if (!claims.value(name, Json("")).is_string()) {
            return bad(name, "must be a string");
        }
    }
    for (const char* name : {"exp", "nbf"}) {
        if (!claims.value(name, Json(0)).is_number()) {
            return bad(name, "must be a number");
        }
    }
    const Json seat = claims.value("seat", Json(0U));
    if (!seat.is_number_unsigned() ||
        seat.get<std::uint64_t>() > std::numeric_limits<SeatId>::max()) {
        return bad("seat", "must be a seat's id");
    }
    const auto* const role = std::ranges::find(role_names, claims.value("role", ""));
    if (role == role_names.end()) {
        return bad("role", "must be admin, backend, auditor, player or spectator");
    }
    if (!is_for(claims, audience)) {
        return bad("aud", "is not this server's token_audience");
    }
    if (claims.value("nbf", 0.0) > static_cast<double>(service::unix_time_s()) + max_clock_skew_s) {
        return bad("nbf", "has yet to come");
    }
    const double expiry =
        std::clamp(claims.value("exp", 0.0), 0.0, static_cast<double>(last_second));
    Grant grant{static_cast<Role>(role - role_names.begin()),
                claims.value("world", ""),
                seat.get<SeatId>(),
                claims.value("sub", ""),
                static_cast<std::uint64_t>(expiry),
                audience};
    const Status status = check(grant);
    return status.ok() ? Result(std::move(grant)) : status;
}

}  // namespace

Result<std::string> sign_token(const Grant& grant, const std::filesystem::path& key_file) {
    const Result<std::vector<Key>> keys = service::read_keys(key_file, service::KeyUse::signing);
    if (const Status status = keys.ok() ? check(grant) : keys.status(); !status.ok()) {
        return status;
    }
    Json claims{{"role", role_names.at(static_cast<std::size_t>(grant.role))},
                {"exp", grant.expires_at_s}};
    for (const auto& [name, text] :
         {std::pair("world", grant.world_id), {"sub", grant.subject}, {"aud", grant.audience}}) {
        if (const Status status = check_text(text, max_token_bytes / 8); !status.ok()) {
            return status.within(name);
        }
        if (!text.empty()) {
            claims[name] = text;
        }
    }
    if (grant.seat_id != 0) {
        claims["seat"] = grant.seat_id;
    }
    const Key& key = keys->front();
    jwt_t* made = nullptr;
    const int error = jwt_new(&made);
    const Jwt jwt(made, jwt_free);
    const bool is_ready = error == 0 && jwt_add_grants_json(made, claims.dump().c_str()) == 0 &&
                          jwt_set_alg(made, jwt_str_alg(key.algorithm.c_str()), bytes_of(key),
                                      static_cast<int>(key.bytes.size())) == 0;
    std::string token = is_ready ? owned(jwt_encode_str(made)) : "";
    if (token.empty()) {
        return Status{Code::internal, "", "the token could not be signed"};
    }
    return token;
}

std::uint64_t service::unix_time_s() {
    return static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch() /
                                      std::chrono::seconds(1));
}

Result<Grant> service::verify_token(const std::string& token, std::span<const Key> keys,
                                    const std::string& audience) {
    const bool is_plausible =
        token.size() <= max_token_bytes && token.find('\0') == std::string::npos;
    for (const Key& key : keys) {
        if (const std::optional<std::string> claims =
                is_plausible ? claims_signed_by(key, token) : std::nullopt) {
            const Json parsed = Json::parse(*claims, nullptr, false);
            Result<Grant> grant =
                read_claims(parsed.is_object() ? parsed : Json::object(), audience);
            return grant.ok() ? grant
                              : Status{Code::unauthenticated, "token." + grant.status().field,
                                       grant.status().message};
        }
    }
    return Status{Code::unauthenticated, "token",
                  "is not a JWT of up to 4096 bytes that one of this server's keys has signed"};
}

}  // namespace isostep
