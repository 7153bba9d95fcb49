// isostep audit: lists and explains a server's desyncs.
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <span>

#include "audit/archive.hpp"
#include "audit/groups.hpp"
#include "audit/report_text.hpp"
#include "isostep/backend.hpp"
#include "isostep/files.hpp"
#include "isostep/printable.hpp"
#include "json.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

constexpr std::size_t max_rows = 40;
constexpr std::size_t max_values = 4;

/// Says how many of a table's rows are left out, and returns that.
std::size_t skip_earlier(std::size_t rows) {
    const std::size_t skipped = rows - std::min(rows, max_rows);
    if (skipped > 0) {
        fmt::print("{} earlier; --json prints them all\n", skipped);
    }
    return skipped;
}

void print_row(const DesyncReport& report) {
    const std::vector<Difference>& differences = report.diagnosis.differences;
    fmt::print(
        "{:>6}  {:%F %T}  {:16} {:>8}  {:18} {:14}  {}\n", report.number,
        fmt::gmtime(static_cast<std::time_t>(report.unix_time_ms / 1000)),
        printable(report.world_id), report.tick,
        who(report.seat_id, report.client_id, report.player_id),
        report.open ? "(open)" : cause_name(report.diagnosis.cause),
        differences.empty() ? "" : printable(differences[0].entity + " " + differences[0].field));
}

void print_shares(const std::vector<Share>& shares, std::uint64_t total) {
    for (auto first = shares.begin(); first != shares.end();) {
        const auto end = std::find_if(first, shares.end(),
                                      [&](const Share& each) { return each.name != first->name; });
        const auto count = static_cast<std::size_t>(end - first);
        std::vector<std::string> values;
        for (auto each = first; each != end && values.size() < max_values; ++each) {
            values.push_back(fmt::format("{} ({}{})", printable(each->value),
                                         each->count == total ? "all " : "", each->count));
        }
        fmt::print("  {:10} {}{}\n", printable(first->name), fmt::join(values, ", "),
                   count > max_values ? fmt::format(" and {} more", count - max_values) : "");
        first = end;
    }
}

void print_list(const std::vector<DesyncReport>& reports) {
    if (reports.empty()) {
        fmt::print("No desyncs.\n");
        return;
    }
    fmt::print("{:>6}  {:19}  {:16} {:>8}  {:18} {:14}  {}\n", "number", "time (UTC)", "world",
               "tick", "who", "cause", "first difference");
    const std::size_t skipped = skip_earlier(reports.size());
    std::for_each(reports.begin() + static_cast<std::ptrdiff_t>(skipped), reports.end(), print_row);
    for (const Group& each : group(reports)) {
        fmt::print("\n{}: {} in {} world{}\n", cause_name(each.cause), each.count, each.world_count,
                   each.world_count == 1 ? "" : "s");
        print_shares(each.labels, each.count);
        print_shares(each.builds, each.count);
    }
    fmt::print("\nTo explain one, give its number.\n");
}

void print_report(const DesyncReport& report, bool json) {
    json ? fmt::print("{}\n", to_json(report)) : print(describe(report));
}

Exit explain(const Backend& backend, const AuditFlags& flags) {
    const Result<DesyncReport> report = backend.desync(flags.number);
    if (!report.ok()) {
        return fail_call(report.status());
    }
    if (!flags.world.empty() && report->world_id != flags.world) {
        return fail_call(
            {Code::not_found, "", fmt::format("desync {} is of another world", flags.number)});
    }
    if (!flags.evidence.empty()) {
        const Result<std::string> file = backend.evidence(flags.number);
        if (const Status status =
                file.ok() ? write_recording(flags.evidence, *file) : file.status();
            !status.ok()) {
            return fail_call(status);
        }
    }
    print_report(*report, flags.json);
    return Exit::divergence;
}

Exit watch(const Backend& backend, const AuditFlags& flags) {
    return fail_call(backend.watch_desyncs(flags.world, [&](const DesyncReport& report) {
        print_report(report, flags.json);
        fmt::print("{}", flags.json ? "" : "\n");
        flush_output();
        return true;
    }));
}

void print_worlds(const std::vector<ArchivedWorld>& worlds) {
    constexpr const char* row = "{:16}  {:9}  {:>8}  {:16}  {}\n";
    fmt::print(row, "world", "ending", "tick", "hash", "recording");
    const std::size_t skipped = skip_earlier(worlds.size());
    for (const ArchivedWorld& world : std::span(worlds).subspan(skipped)) {
        fmt::print(row, printable(world.world_id), printable(world.ending), world.tick,
                   printable(world.hash), printable(world.recording));
    }
    fmt::print("\n");
}

Exit audit_archive(const AuditFlags& flags) {
    Archived archived = read_archive(flags.archive);
    const auto is_of_another = [&](const auto& each) {
        return !flags.world.empty() && each.world_id != flags.world;
    };
    std::erase_if(archived.worlds, is_of_another);
    std::erase_if(archived.reports, [&](const DesyncReport& each) {
        return is_of_another(each) || (flags.number != 0 && each.number != flags.number);
    });
    if (flags.number != 0 && archived.reports.empty()) {
        archived.failures.push_back(
            {Code::not_found, flags.archive, fmt::format("has no desync {}", flags.number)});
    }
    for (const Status& failure : archived.failures) {
        fail(Exit::bad_input, failure);
    }
    if (!archived.failures.empty() && archived.reports.empty() &&
        (archived.worlds.empty() || flags.number != 0)) {
        return Exit::bad_input;
    }
    if (flags.number != 0 ||
        (!archived.reports.empty() && !std::filesystem::is_directory(flags.archive))) {
        // Each server that shares the archive has its own numbers.
        for (const DesyncReport& report : archived.reports) {
            print_report(report, flags.json);
        }
    } else if (flags.json) {
        fmt::print("{{\"worlds\": {}, \"desyncs\": {}, \"groups\": {}}}\n",
                   to_json(archived.worlds), to_json(archived.reports),
                   to_json(group(archived.reports)));
    } else {
        print_worlds(archived.worlds);
        print_list(archived.reports);
    }
    if (!archived.failures.empty()) {
        return Exit::bad_input;
    }
    return archived.reports.empty() ? Exit::success : Exit::divergence;
}

}  // namespace

Exit run_audit(const AuditFlags& flags) {
    if (!flags.archive.empty()) {
        return audit_archive(flags);
    }
    const Backend backend(flags.server.address, flags.server.credentials);
    if (flags.number != 0 || flags.watch) {
        return flags.watch ? watch(backend, flags) : explain(backend, flags);
    }
    const Result<std::vector<DesyncReport>> reports = backend.desyncs(flags.world);
    if (!reports.ok()) {
        return fail_call(reports.status());
    }
    flags.json ? fmt::print("{{\"desyncs\": {}, \"groups\": {}}}\n", to_json(*reports),
                            to_json(group(*reports)))
               : print_list(*reports);
    return reports->empty() ? Exit::success : Exit::divergence;
}

}  // namespace isostep::cli
