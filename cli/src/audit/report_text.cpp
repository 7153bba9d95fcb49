#include "audit/report_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "isostep/printable.hpp"
#include "json.hpp"

namespace isostep::cli {
namespace {

constexpr std::size_t max_listed_differences = 12;

void add(Lines& lines, std::string_view heading, const std::string& text) {
    lines.push_back(fmt::format("  {:9}{}", heading, printable(text)));
}

void append(Lines& lines, const Lines& more) {
    lines.insert(lines.end(), more.begin(), more.end());
}

std::string value_text(const std::optional<FieldValue>& value) {
    if (!value) {
        return "absent";
    }
    return value->hex.empty()
               ? printable(value->text)
               : fmt::format("{:24} 0x{}", printable(value->text), printable(value->hex));
}

void add_difference(Lines& lines, const Difference& difference, const Sides& sides) {
    if (!difference.first && !difference.second) {
        lines.emplace_back("      differs, but its fields could not be fetched");
        return;
    }
    if (!difference.field.empty()) {
        const std::string distance =
            difference.ulps ? fmt::format("  ({} ulp apart)", *difference.ulps) : "";
        lines.push_back("      " + printable(difference.field) + distance);
    }
    const std::size_t width = std::max(sides.first.size(), sides.second.size());
    lines.push_back(
        fmt::format("        {:{}}  {}", sides.first, width, value_text(difference.first)));
    lines.push_back(
        fmt::format("        {:{}}  {}", sides.second, width, value_text(difference.second)));
}

Lines describe_differences(const Diagnosis& diagnosis, const Sides& sides) {
    const std::vector<Difference>& all = diagnosis.differences;
    if (all.empty()) {
        return {};
    }
    Lines lines{
        "", fmt::format("  What differs, in the state after tick {}:", diagnosis.difference_tick)};
    const std::size_t listed = std::min(all.size(), max_listed_differences);
    for (std::size_t i = 0; i < listed; ++i) {
        if (i == 0 || all[i].entity != all[i - 1].entity) {
            lines.push_back("    " + printable(all[i].entity));
        }
        add_difference(lines, all[i], sides);
    }
    if (listed < all.size()) {
        lines.push_back(
            fmt::format("    and {} more, which --json prints{}", all.size() - listed,
                        diagnosis.more_differences ? ", and others beyond the limit" : ""));
    } else if (diagnosis.more_differences) {
        lines.emplace_back("    and others, beyond the limit");
    }
    return lines;
}

/// Who has which hash at the tick. The server's comes first.
void add_agreement(Lines& lines, const DesyncReport& report) {
    std::map<std::string, std::vector<std::string>> holders;
    holders[report.server_hash].emplace_back("the server");
    holders[report.client_hash].push_back(who(report.seat_id, report.client_id, report.player_id));
    for (const PeerHash& peer : report.peers) {
        holders[peer.hash].push_back(who(peer.seat_id, peer.client_id, peer.player_id));
    }
    const auto add_group = [&](std::string_view heading, const std::string& hash) {
        add(lines, heading,
            fmt::format("{:16}  {}", hash.empty() ? "not told" : hash,
                        fmt::join(holders.at(hash), ", ")));
        holders.erase(hash);
    };
    add_group("Hashes", report.server_hash);
    while (!holders.empty()) {
        add_group("", std::string(holders.rbegin()->first));
    }
}

void add_cause(Lines& lines, const Diagnosis& diagnosis) {
    add(lines, "Cause",
        fmt::format("{}: {}", cause_name(diagnosis.cause), cause_in_words(diagnosis.cause)));
    if (!diagnosis.phase.empty()) {
        add(lines, "Phase", diagnosis.phase);
    }
}

void add_details(Lines& lines, const Diagnosis& diagnosis, const Sides& sides) {
    append(lines, describe_differences(diagnosis, sides));
    if (!diagnosis.findings.empty()) {
        append(lines, {"", "  What the experiments showed:"});
    }
    for (const std::string& finding : diagnosis.findings) {
        lines.push_back("    " + printable(finding));
    }
}

}  // namespace

std::string who(SeatId seat, std::uint64_t client, const std::string& player_id) {
    return (seat == 0 ? fmt::format("spectator {}", client) : fmt::format("seat {}", seat)) +
           (player_id.empty() ? "" : " (" + printable(player_id) + ")");
}

std::string describe(const Build& build) {
    if (build.release.empty()) {
        return "not told";
    }
    return printable(fmt::format("{} (simulation {}), {}, {}, {}, {}, {} worker{}{}", build.release,
                                 build.simulation_version, build.compiler, build.system, build.cpu,
                                 build.simd, build.workers, build.workers == 1 ? "" : "s",
                                 build.fuses_multiply_add ? ", fuses multiply and add" : ""));
}

Lines describe(const Diagnosis& diagnosis, const Sides& sides) {
    Lines lines;
    add_cause(lines, diagnosis);
    add_details(lines, diagnosis, sides);
    return lines;
}

Lines describe(const Divergence& divergence, const Sides& sides) {
    Lines lines{fmt::format("They first differ at tick {}", divergence.tick)};
    add(lines, "Hashes", fmt::format("{}  {}", to_hex(divergence.first_hash), sides.first));
    add(lines, "", fmt::format("{}  {}", to_hex(divergence.second_hash), sides.second));
    append(lines, describe(divergence.diagnosis, sides));
    return lines;
}

Lines describe(const DesyncReport& report) {
    Lines lines{fmt::format("Desync {}: {} of world {} differs at tick {}", report.number,
                            who(report.seat_id, report.client_id, report.player_id),
                            printable(report.world_id), report.tick)};
    if (report.open) {
        add(lines, "Cause", "it is still being looked into");
    } else {
        add_cause(lines, report.diagnosis);
    }
    add(lines, "Agreed",
        fmt::format("up to tick {} of epoch {}", report.last_agreed_tick, report.epoch));
    add_agreement(lines, report);
    add(lines, "Server", describe(report.server_build));
    add(lines, "Replica", describe(report.client_build));
    for (const Label& label : report.labels) {
        add(lines, &label == report.labels.data() ? "Labels" : "", label.name + ": " + label.value);
    }
    add_details(lines, report.diagnosis, {"server", "replica"});
    return lines;
}

void print(const Lines& lines) {
    for (const std::string& line : lines) {
        fmt::print("{}\n", line);
    }
}

std::string json_members(const std::optional<Divergence>& divergence) {
    if (!divergence) {
        return R"("tick": null, "differences": [])";
    }
    return fmt::format(R"("tick": {}, "first_hash": "{}", "second_hash": "{}", {})",
                       divergence->tick, to_hex(divergence->first_hash),
                       to_hex(divergence->second_hash), json_members(divergence->diagnosis));
}

}  // namespace isostep::cli
