// The program's flags. CLI11 is slow to compile, so no other file includes it.
#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <exception>
#include <functional>
#include <limits>
#include <utility>

#include "isostep/cli.hpp"
#include "isostep/hash.hpp"
#include "isostep/printable.hpp"
#include "isostep/rules.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

/// What the chosen subcommand is to do, once the whole command line has been accepted.
using Action = std::function<Exit()>;

/// On its own, CLI11 reads -1 as a huge count and 010 as eight.
template <class T>
CLI::Option* add_count(CLI::App& app, const std::string& flag, T& count, T min, T max,
                       const std::string& help) {
    const auto read = [&count, flag, min, max](const std::string& text) {
        const char* const end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, count);
        if (error != std::errc{} || stop != end || count < min || count > max) {
            throw CLI::ValidationError(
                flag, fmt::format("must be a whole number from {} to {}, not {}", min, max,
                                  excerpt(text)));
        }
    };
    return app.add_option_function<std::string>(flag, read, help)->type_name("N");
}

/// `names` holds the name of each value of `T`, in order from 0.
template <class T>
void add_choice(CLI::App& app, const std::string& flag, T& choice,
                const std::vector<std::string_view>& names, const std::string& help) {
    const auto read = [&choice, flag, names](const std::string& text) {
        const auto found = std::find(names.begin(), names.end(), text);
        if (found == names.end()) {
            throw CLI::ValidationError(flag, fmt::format("must be one of {}, not {}",
                                                         fmt::join(names, ", "), excerpt(text)));
        }
        choice = static_cast<T>(found - names.begin());
    };
    app.add_option_function<std::string>(flag, read, help)
        ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

void add_workers(CLI::App& app, std::uint32_t& workers, const std::string& help) {
    add_count(app, "--workers", workers, 1U, limits::max_workers, help);
}

void add_simd(CLI::App& app, Simd& simd) {
    const std::string help = "The solver's instructions (auto: the widest here)";
    const auto read = [&simd](const std::string& text) {
        std::vector<std::string_view> names{simd_name(Simd::automatic)};
        for (const Simd each : available_simd()) {
            names.push_back(simd_name(each));
        }
        if (std::find(names.begin(), names.end(), text) == names.end()) {
            throw CLI::ValidationError("--simd",
                                       fmt::format("must be one of {} on this processor, not {}",
                                                   fmt::join(names, ", "), excerpt(text)));
        }
        simd = simd_from_name(text).value();
    };
    app.add_option_function<std::string>("--simd", read, help)
        ->type_name("auto|scalar|sse2|avx2|neon");
}

void add_serve(CLI::App& program, ServerOptions& options, Action& action) {
    CLI::App& app = *program.add_subcommand("serve", "Host worlds over gRPC");
    app.add_option("--listen", options.listen,
                   "Where to listen (" + options.listen + "). Port 0 takes a free one")
        ->type_name("HOST:PORT");
    add_count(app, "--udp-port", options.udp_port, std::uint16_t{1},
              std::numeric_limits<std::uint16_t>::max(),
              "For inputs and frames (the number in --listen)");
    app.add_flag_callback("--no-udp", [&] { options.udp = false; }, "Offer clients no UDP");
    add_workers(app, options.workers, "Threads that step worlds (as many as there are CPUs)");
    add_choice(app, "--log-level", options.log_level, {"debug", "info", "warning", "error", "off"},
               "The least that goes to standard error (info)");
    app.callback([&] { action = [&] { return serve(options); }; });
}

void add_run(CLI::App& program, RunFlags& flags, Action& action) {
    CLI::App& app = *program.add_subcommand("run", "Step a scene file and print its state");
    app.add_option("SCENE", flags.scene, "The scene's JSON file")->type_name("")->required();
    add_count(app, "--ticks", flags.ticks, Tick{0}, std::numeric_limits<Tick>::max(),
              "How many ticks to step")
        ->required();
    add_workers(app, flags.workers, "Threads for each step (1)");
    add_simd(app, flags.simd);
    app.add_flag("--hashes", flags.hashes, "Also print the hash of every tick, from 0");
    app.add_flag("--events", flags.events, "Also print every event, with its tick");
    app.add_flag("--profile", flags.profile, "Also print the time of each phase, and counters");
    app.add_flag("--json", flags.json, "Print one JSON object, with every body");
    app.callback([&] { action = [&] { return run_scene(flags); }; });
}

void add_bench(CLI::App& program, BenchFlags& flags, Action& action) {
    constexpr std::uint32_t max_repeats = 10'000;
    CLI::App& app = *program.add_subcommand("bench", "Time the benchmark scenes, hash included");
    app.add_option("NAME", flags.names, "The scenes to time (all)")->type_name("");
    add_workers(app, flags.workers, "Threads for each step (1)");
    add_simd(app, flags.simd);
    add_count(app, "--repeat", flags.repeats, 1U, max_repeats,
              "Runs of each scene, of which the fastest counts (1)");
    app.add_flag("--json", flags.json, "Print a JSON list");
    app.callback([&] { action = [&] { return run_benchmarks(flags); }; });
}

void add_load(CLI::App& program, LoadFlags& flags, Action& action) {
    CLI::App& app = *program.add_subcommand("load", "Play bots against a server, and measure it");
    app.add_option("--server", flags.server, "The server's address")
        ->type_name("HOST:PORT")
        ->required();
    add_count(app, "--players", flags.players, 1U, 10'000U,
              "How many bots; the first eight predict")
        ->required();
    add_count(app, "--seconds", flags.seconds, 1U, 86'400U, "How long they play")->required();
    add_choice(app, "--transport", flags.transport, {"grpc", "udp"}, "For inputs and frames (udp)");
    add_count(app, "--rtt-ms", flags.rtt_ms, 0U, 2000U, "Added to each round trip (0)");
    add_count(app, "--jitter-ms", flags.jitter_ms, 0U, 2000U,
              "By how much that varies, either way (0)");
    const auto read_loss = [&flags](const std::string& text) {
        const char* const end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, flags.loss);
        if (const bool is_share = flags.loss >= 0 && flags.loss <= 0.9;
            error != std::errc{} || stop != end || !is_share) {
            throw CLI::ValidationError(
                "--loss", "must be a share from 0 to 0.9, such as 0.05, not " + excerpt(text));
        }
    };
    app.add_option_function<std::string>("--loss", read_loss,
                                         "The share of packets lost each way (0)")
        ->type_name("SHARE");
    add_count(app, "--seats", flags.seats, 1U, 64U, "Players, and so cars, in each world (4)");
    add_count(app, "--bodies", flags.bodies, 0U, 100'000U, "Other awake bodies in each world (32)");
    app.add_flag("--json", flags.json, "Print one JSON object");
    app.callback([&] { action = [&] { return run_load(flags); }; });
}

Exit bad_usage(const CLI::App& program, const std::string& fault) {
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    const std::string help = chosen.empty() ? "--help" : chosen[0]->get_name() + " --help";
    return fail(Exit::bad_input, {Code::invalid_argument, "",
                                  fmt::format("{} (see {} {})", fault, program.get_name(), help)});
}

Exit parse_and_run(int argc, const char* const* argv, const Program& game) {
    CLI::App program("Isostep hosts deterministic rigid-body worlds for lockstep games.",
                     game.name);
    const std::string rules = game.rules ? ", rules " + to_string(game.rules->id()) : "";
    program.set_version_flag("--version", fmt::format("isostep {} (simulation version {}{})",
                                                      ISOSTEP_VERSION, simulation_version, rules));
    program.footer(
        "Exit status: 0 success, 1 a divergence, 2 bad usage or input, 3 other failure.");
    program.require_subcommand(0, 1);

    Action action;
    ServerOptions serve_options{.rules = game.rules};
    RunFlags run_flags;
    run_flags.rules = game.rules;
    LoadFlags load_flags;
    BenchFlags bench_flags;
    program.add_subcommand("demo", "Play a match over a lossy link, and catch a one-bit desync")
        ->callback([&] { action = run_demo; });
    add_serve(program, serve_options, action);
    add_run(program, run_flags, action);
    add_bench(program, bench_flags, action);
    add_load(program, load_flags, action);

    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
        program.exit(help_or_version);
        return Exit::success;
    } catch (const CLI::ExtrasError&) {
        // CLI11's own message lists the words backwards.
        return bad_usage(program, excerpt(program.remaining(true).at(0)) + " was not expected");
    } catch (const CLI::ParseError& error) {
        return bad_usage(program, error.what());
    }
    if (!action) {
        fmt::print(stderr, "{}", program.help());
        return Exit::bad_input;
    }
    return action();
}

}  // namespace

int run_program(int argc, const char* const* argv, const Program& program) {
    try {
        const Exit exit = parse_and_run(argc, argv, program);
        flush_output();
        return static_cast<int>(exit);
    } catch (const std::exception& error) {
        return static_cast<int>(fail(Exit::failure, {Code::internal, "", error.what()}));
    }
}

}  // namespace isostep::cli
