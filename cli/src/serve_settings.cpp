// The table of settings.
#include "serve_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <sstream>

#include "json.hpp"
#include "values.hpp"

namespace isostep::cli {
namespace {

using Path = std::filesystem::path;
using Texts = std::vector<std::string>;

template <class T, class Read>
auto set_by(T& place, Read read) {
    return [&place, read = std::move(read)](const Texts& texts, const Path& /*base*/) {
        const auto value = read(texts.at(0));
        if (value.ok()) {
            place = static_cast<T>(*value);
        }
        return value.status();
    };
}

Setting text(const char* name, std::string& place, const char* value_name, const char* help) {
    return {name,
            SettingKind::text,
            value_name,
            help,
            set_by(place, [](const std::string& given) { return Result(given); }),
            [&place] { return to_json(place); }};
}

/// One text, in which commas part the words.
Setting words(const char* name, Texts& place, const char* value_name, const char* help) {
    const auto split = [](std::string given) {
        std::ranges::replace(given, ',', ' ');
        std::istringstream stream(given);
        return Result(Texts(std::istream_iterator<std::string>(stream), {}));
    };
    return {name,
            SettingKind::text,
            value_name,
            help,
            set_by(place, split),
            [&place] { return to_json(fmt::format("{}", fmt::join(place, ","))); }};
}

template <class T>
Setting count(const char* name, T& place, const char* help, std::uint64_t min = 0,
              std::uint64_t max = std::numeric_limits<T>::max()) {
    return {name,
            SettingKind::count,
            "N",
            help,
            set_by(place, [=](const std::string& given) { return read_count(given, min, max); }),
            [&place] { return to_json(place); }};
}

/// Its bound keeps sums of limits from overflowing.
template <class T>
Setting limit(const char* name, T& place) {
    return count(name, place, "", 1,
                 std::min<std::uint64_t>(std::numeric_limits<T>::max(), std::uint64_t{1} << 48U));
}

Setting flag(const char* name, bool& place, const char* help) {
    const auto read = [](const std::string& given) {
        const Result<std::size_t> index = read_choice(given, {"false", "true", "0", "1"});
        return index.ok() ? Result(*index % 2) : index;
    };
    return {name, SettingKind::flag,   "",
            help, set_by(place, read), [&place] { return to_json(place); }};
}

template <class T>
Setting choice(const char* name, T& place, const std::vector<std::string_view>& names,
               const char* help) {
    return {name,
            SettingKind::text,
            fmt::format("{}", fmt::join(names, "|")),
            help,
            set_by(place, [names](const std::string& given) { return read_choice(given, names); }),
            [&place, names] { return to_json(names.at(static_cast<std::size_t>(place))); }};
}

std::string absolute_name(const Path& place) {
    return place.empty() ? "" : std::filesystem::absolute(place).string();
}

Setting path(const char* name, Path& place, const char* value_name, const char* help) {
    const auto set = [&place](const Texts& texts, const Path& base) {
        place = texts.at(0).empty() ? Path() : base / texts.at(0);
        return Status{};
    };
    return {name,       SettingKind::text,
            value_name, help,
            set,        [&place] { return to_json(absolute_name(place)); }};
}

Setting paths(const char* name, std::vector<Path>& place, const char* help) {
    const auto set = [&place](const Texts& texts, const Path& base) -> Status {
        place.clear();
        for (const std::string& each : texts) {
            if (each.empty()) {
                return {Code::invalid_argument, "", "must name a file"};
            }
            place.push_back(base / each);
        }
        return {};
    };
    const auto json = [&place] {
        Texts names(place.size());
        std::ranges::transform(place, names.begin(), absolute_name);
        return to_json(names);
    };
    return {name, SettingKind::texts, "FILE", help, set, json};
}

std::vector<Setting> limits_of(ServiceLimits& limits) {
#define ISOSTEP_LIMIT(name) limit(#name, limits.name)
    return {ISOSTEP_LIMIT(max_worlds),
            ISOSTEP_LIMIT(max_load_percent),
            ISOSTEP_LIMIT(max_connections),
            ISOSTEP_LIMIT(max_calls_per_connection),
            ISOSTEP_LIMIT(max_calls_per_s),
            ISOSTEP_LIMIT(max_network_bytes),
            ISOSTEP_LIMIT(max_message_bytes),
            ISOSTEP_LIMIT(max_kept_asset_bytes),
            ISOSTEP_LIMIT(max_kept_assets),
            ISOSTEP_LIMIT(max_unused_asset_ms),
            ISOSTEP_LIMIT(max_finished_ms),
            ISOSTEP_LIMIT(max_move_ms),
            ISOSTEP_LIMIT(max_desyncs_kept),
            ISOSTEP_LIMIT(max_evidence_bytes),
            ISOSTEP_LIMIT(max_data_bytes),
            ISOSTEP_LIMIT(max_data_age_ms),
            ISOSTEP_LIMIT(max_storage_lag_ms),
            ISOSTEP_LIMIT(max_recovery_ticks),
            ISOSTEP_LIMIT(max_queries_per_call),
            ISOSTEP_LIMIT(max_hits_per_call),
            ISOSTEP_LIMIT(max_ticks_per_step),
            ISOSTEP_LIMIT(max_bodies),
            ISOSTEP_LIMIT(max_kept_requests),
            ISOSTEP_LIMIT(max_waiting_calls),
            ISOSTEP_LIMIT(max_queued_batches),
            ISOSTEP_LIMIT(max_queued_bytes),
            ISOSTEP_LIMIT(max_held_asset_bytes),
            ISOSTEP_LIMIT(max_clients),
            ISOSTEP_LIMIT(max_thin_spectators),
            ISOSTEP_LIMIT(max_watchers),
            ISOSTEP_LIMIT(max_hash_history_ticks),
            ISOSTEP_LIMIT(max_journal_bytes),
            ISOSTEP_LIMIT(max_checkpoint_bytes),
            ISOSTEP_LIMIT(max_open_audits),
            ISOSTEP_LIMIT(max_audits_per_minute),
            ISOSTEP_LIMIT(max_reports_per_minute),
            ISOSTEP_LIMIT(max_audit_rerun_ticks),
            ISOSTEP_LIMIT(max_audit_ms),
            ISOSTEP_LIMIT(max_history_ticks),
            ISOSTEP_LIMIT(max_history_bytes),
            ISOSTEP_LIMIT(max_queued_messages),
            ISOSTEP_LIMIT(max_lag_ms),
            ISOSTEP_LIMIT(max_input_lead_ticks),
            ISOSTEP_LIMIT(max_requests_per_s),
            ISOSTEP_LIMIT(max_reloads_per_minute),
            ISOSTEP_LIMIT(max_desyncs_per_minute),
            ISOSTEP_LIMIT(max_behind_ms),
            ISOSTEP_LIMIT(max_behind_for_ms),
            ISOSTEP_LIMIT(max_delayed_bytes),
            ISOSTEP_LIMIT(max_join_wait_ms),
            ISOSTEP_LIMIT(max_idle_ms),
            ISOSTEP_LIMIT(max_asset_wait_ms),
            ISOSTEP_LIMIT(max_backlog_bytes),
            ISOSTEP_LIMIT(max_stall_ms)};
#undef ISOSTEP_LIMIT
}

}  // namespace

std::vector<Setting> settings_of(ServerOptions& options) {
    std::vector<Setting> all{
        text("listen", options.listen, "HOST:PORT",
             "For gRPC (127.0.0.1:50051). Port 0 takes a free one"),
        flag("udp", options.udp, "Offer clients UDP (yes)"),
        count("udp_port", options.udp_port, "For inputs and frames (the number in --listen)"),
        text("http", options.http, "HOST:PORT",
             "For the inspector, WebSockets, probes and metrics (none)"),
        words("http_origins", options.http_origins, "ORIGIN,...",
              "Whose pages may connect, beside its own"),
        words("http_hosts", options.http_hosts, "NAME,...",
              "That it answers to, beside localhost and its addresses"),
        text("metrics", options.metrics, "HOST:PORT", "A port for the metrics alone (--http)"),
        text("advertise", options.advertise, "HOST:PORT", "Where players reach it"),
        count("advertise_udp_port", options.advertise_udp_port,
              "Where their datagrams do (--udp-port)"),
        count("workers", options.workers, "Threads that step worlds (as many as there are CPUs)", 0,
              limits::max_workers),
        path("data", options.data, "DIR", "Store worlds there (keep them in memory)"),
        path("archive", options.archive, "DIR", "Write results, recordings and desyncs there"),
        path("tls_certificate", options.tls.certificate, "FILE", "Its chain, as PEM"),
        path("tls_key", options.tls.key, "FILE", "Its private key, as PEM"),
        path("tls_client_authorities", options.tls.client_authorities, "FILE",
             "Ask clients for a certificate of these"),
        paths("token_keys", options.token_keys,
              "Secrets or public keys that tokens are signed with"),
        text("token_audience", options.token_audience, "TEXT", "What a token's aud must be"),
        flag("insecure", options.insecure, "Listen off loopback without TLS or without keys"),
        count("drain_ms", options.drain_ms, "How long SIGTERM waits for matches (25000)"),
        count("agones_port", options.agones_port, "Of the Agones sidecar (AGONES_SDK_HTTP_PORT)"),
        choice("log_level", options.log_level, {"debug", "info", "warning", "error", "off"},
               "The least that goes to standard error (info)"),
        choice("log_format", options.log_format, {"text", "json"}, "Of each line (text)")};
    std::ranges::move(limits_of(options.limits), std::back_inserter(all));
    return all;
}

std::string flag_of(std::string name) {
    std::ranges::replace(name, '_', '-');
    return "--" + name;
}

}  // namespace isostep::cli
