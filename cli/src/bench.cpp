// isostep bench: times the benchmark scenes, and prints each time beside its quality figures.
#include <fmt/format.h>

#include "isostep/bench/benchmark.hpp"
#include "isostep/printable.hpp"
#include "isostep/steady_clock.hpp"
#include "json.hpp"
#include "profile.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

using bench::Benchmark;
using bench::Figure;
using bench::Report;

Result<std::vector<const Benchmark*>> choose(const std::vector<std::string>& names) {
    std::vector<const Benchmark*> all;
    std::vector<std::string_view> known;
    for (const Benchmark& each : bench::benchmarks()) {
        all.push_back(&each);
        known.push_back(each.name);
    }
    std::vector<const Benchmark*> chosen;
    for (const std::string& name : names) {
        chosen.push_back(bench::find_benchmark(name));
        if (chosen.back() == nullptr) {
            return Status{
                Code::not_found, "NAME",
                fmt::format("must be one of {}, not {}", fmt::join(known, ", "), excerpt(name))};
        }
    }
    return names.empty() ? all : chosen;
}

std::string_view simd_used(const BenchFlags& flags) {
    return simd_name(flags.simd == Simd::automatic ? available_simd().back() : flags.simd);
}

std::string report_json(const Benchmark& benchmark, const BenchFlags& flags, const Report& report) {
    std::vector<std::string> figures;
    figures.reserve(report.figures.size());
    for (const Figure& figure : report.figures) {
        figures.push_back(to_json(figure.name) + ": " + to_json(figure.value));
    }
    return fmt::format(
        R"({{"name": "{}", "workers": {}, "simd": "{}", "ticks": {}, )"
        R"("total_ms": {:.3f}, "hash_ms": {:.3f}, "hash": "{}", "within_limits": {}, )"
        R"("figures": {{{}}}, {}}})",
        benchmark.name, flags.workers, simd_used(flags), benchmark.ticks, report.total_ms,
        report.hash_ms, to_hex(report.hash), report.within_limits(), fmt::join(figures, ", "),
        profile_json_members(report.profile));
}

void print_text(const Benchmark& benchmark, const BenchFlags& flags, const Report& report) {
    fmt::print("{}  {:.1f} ms  hash_ms {:.2f}  ticks {}  workers {}  simd {}  hash {}\n",
               benchmark.name, report.total_ms, report.hash_ms, benchmark.ticks, flags.workers,
               simd_used(flags), to_hex(report.hash));
    for (const Figure& figure : report.figures) {
        fmt::print("  {:24} {:10.3f}  from {:.9g} to {:.9g}\n", figure.name, figure.value,
                   figure.min, figure.max);
    }
    print_profile(report.profile);
    flush_output();
}

/// A time does not count if the scene was solved badly. Returns false after saying so.
bool check_quality(const Benchmark& benchmark, const Report& report) {
    for (const Figure& figure : report.figures) {
        if (!figure.within_limits()) {
            fail(Exit::failure,
                 {Code::out_of_range, fmt::format("{}.{}", benchmark.name, figure.name),
                  fmt::format("is {:g}, outside its limits of {:g} to {:g}", figure.value,
                              figure.min, figure.max)});
        }
    }
    return report.within_limits();
}

}  // namespace

Exit run_benchmarks(const BenchFlags& flags) {
    const Result<std::vector<const Benchmark*>> chosen = choose(flags.names);
    if (!chosen.ok()) {
        return fail(Exit::bad_input, chosen.status());
    }
    ThreadPool pool(flags.workers);
    std::vector<std::string> objects;
    bool all_sound = true;
    for (const Benchmark* benchmark : *chosen) {
        const Result<Report> report =
            bench::run(*benchmark, {.tasks = &pool, .simd = flags.simd, .now_ns = steady_now_ns},
                       flags.repeats);
        if (!report.ok()) {
            // That is the code for two runs whose hashes differ.
            const bool diverged = report.status().code == Code::internal;
            return fail(diverged ? Exit::divergence : Exit::failure,
                        report.status().within(std::string(benchmark->name)));
        }
        if (flags.json) {
            objects.push_back(report_json(*benchmark, flags, *report));
        } else {
            print_text(*benchmark, flags, *report);
        }
        all_sound = check_quality(*benchmark, *report) && all_sound;
    }
    if (flags.json) {
        fmt::print("[{}]\n", fmt::join(objects, ",\n "));
    }
    return all_sound ? Exit::success : Exit::failure;
}

}  // namespace isostep::cli
