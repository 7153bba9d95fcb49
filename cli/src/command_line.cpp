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

constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

/// On its own, CLI11 reads -1 as a huge count and 010 as eight. `Place` is `T`, or an optional one.
template <class Place, class T>
CLI::Option* add_count(CLI::App& app, const std::string& flag, Place& place, T min, T max,
                       const std::string& help) {
    const auto read = [&place, flag, min, max](const std::string& text) {
        T count = 0;
        const char* const end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, count);
        if (error != std::errc{} || stop != end || count < min || count > max) {
            throw CLI::ValidationError(
                flag, fmt::format("must be a whole number from {} to {}, not {}", min, max,
                                  excerpt(text)));
        }
        place = count;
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

CLI::Option* add_file(CLI::App& app, const std::string& flag, std::string& path,
                      const std::string& help) {
    return app.add_option(flag, path, help)
        ->type_name(flag.starts_with('-') ? "FILE" : "")
        ->check([](const std::string& text) { return text.empty() ? "must name a file" : ""; });
}

void add_server(CLI::App& app, std::string& address) {
    app.add_option("--server", address, "The server's address (" + address + ")")
        ->type_name("HOST:PORT");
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
    add_count(app, "--ticks", flags.ticks, Tick{0}, no_limit, "How many ticks to step")->required();
    add_workers(app, flags.workers, "Threads for each step (1)");
    add_simd(app, flags.simd);
    add_file(app, "--record", flags.record, "Write a recording, for replay and diff");
    add_file(app, "--snapshot", flags.snapshot, "Write the last state");
    app.add_flag("--hashes", flags.hashes, "Also print the hash of every tick, from 0");
    app.add_flag("--events", flags.events, "Also print every event, with its tick");
    app.add_flag("--profile", flags.profile, "Also print the time of each phase, and counters");
    app.add_flag("--json", flags.json, "Print one JSON object, with every body");
    app.callback([&] { action = [&] { return run_scene(flags); }; });
}

void add_replay(CLI::App& program, ReplayFlags& flags, Action& action) {
    CLI::App& app =
        *program.add_subcommand("replay", "Run a recording again, and check every hash");
    add_file(app, "FILE", flags.file, "A recording, or a desync's evidence")->required();
    add_workers(app, flags.workers, "Threads for each step (1)");
    add_simd(app, flags.simd);
    add_count(app, "--from", flags.from, Tick{0}, no_limit,
              "Seek to the last snapshot up to this tick");
    add_count(app, "--to", flags.to, Tick{0}, no_limit, "Stop after this tick");
    add_count(app, "--part", flags.part, std::uint64_t{1}, no_limit, "Play only this part (all)");
    add_file(app, "--snapshot", flags.snapshot, "Write the state at which it stops");
    app.add_flag("--info", flags.info, "Only say what the file holds")
        ->excludes("--from", "--to", "--part", "--snapshot");
    app.add_flag("--json", flags.json, "Print one JSON object");
    app.callback([&] { action = [&] { return run_replay(flags); }; });
}

void add_diff(CLI::App& program, DiffFlags& flags, Action& action) {
    CLI::App& app =
        *program.add_subcommand("diff", "Find where two recordings or snapshots first differ");
    add_file(app, "FIRST", flags.first, "A recording or a snapshot")->required();
    add_file(app, "SECOND", flags.second, "Another")->required();
    app.add_flag("--json", flags.json, "Print one JSON object");
    app.callback([&] { action = [&] { return run_diff(flags); }; });
}

void add_check(CLI::App& program, CheckFlags& flags, Action& action) {
    CLI::App& app =
        *program.add_subcommand("check", "Roll a scene back on every tick, and compare");
    add_file(app, "SCENE", flags.scene, "The scene's JSON file")->required();
    add_count(app, "--ticks", flags.ticks, Tick{0}, no_limit, "How many ticks to step")->required();
    add_workers(app, flags.workers, "Threads for every other re-run (4)");
    add_count(app, "--seed", flags.seed, std::uint64_t{0}, no_limit,
              "Of the players who take the seats (1)");
    app.add_flag("--no-players", flags.no_players, "Leave the seats empty");
    app.add_flag("--json", flags.json, "Print one JSON object");
    app.callback([&] { action = [&] { return run_check(flags); }; });
}

void add_audit(CLI::App& program, AuditFlags& flags, Action& action) {
    CLI::App& app = *program.add_subcommand("audit", "List and explain a server's desyncs");
    CLI::Option* const number =
        add_count(app, "NUMBER", flags.number, std::uint64_t{1}, no_limit, "The one to explain")
            ->type_name("");
    add_server(app, flags.server);
    app.add_option("--world", flags.world, "Only this world's (all)")
        ->type_name("ID")
        ->excludes(number);
    add_file(app, "--evidence", flags.evidence, "Write the file that reproduces it")->needs(number);
    app.add_flag("--watch", flags.watch, "Explain each new one, until stopped")->excludes(number);
    app.add_flag("--json", flags.json, "Print JSON");
    app.callback([&] { action = [&] { return run_audit(flags); }; });
}

void add_worlds(CLI::App& program, WorldsFlags& flags, Action& action) {
    CLI::App& app = *program.add_subcommand("worlds", "List and manage a server's worlds");
    add_server(app, flags.server);
    app.add_flag("--json", flags.json, "Print JSON");
    app.require_subcommand(0, 1);
    const auto add = [&](const char* name, WorldsAction chosen, const char* help) -> CLI::App& {
        CLI::App& each = *app.add_subcommand(name, help)->fallthrough();
        if (chosen != WorldsAction::list) {
            each.add_option("ID", flags.world, "The world")->type_name("")->required();
        }
        each.callback([&flags, chosen] { flags.action = chosen; });
        return each;
    };
    add("list", WorldsAction::list, "List them (the default)");
    CLI::App& create = add("create", WorldsAction::create, "Make one from a scene file");
    add_file(create, "SCENE", flags.file, "The scene's JSON file")->required();
    add_choice(create, "--clock", flags.clock, {clock_names.begin(), clock_names.end()},
               "What seals its ticks (manual)");
    create.add_flag("--paused", flags.paused, "Do not start its clock");
    add_count(add("step", WorldsAction::step, "Step one that is manual or paused"), "--ticks",
              flags.ticks, Tick{1}, no_limit, "How many ticks (1)");
    add("pause", WorldsAction::pause, "Stop its clock");
    add("resume", WorldsAction::resume, "Start its clock");
    add("destroy", WorldsAction::destroy, "End it, and tell its clients");
    add_file(
        add("download", WorldsAction::download, "Write a recording of the ticks that are held"),
        "FILE", flags.file, "The recording")
        ->required();
    app.callback([&] { action = [&] { return run_worlds(flags); }; });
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
    ReplayFlags replay_flags;
    replay_flags.rules = game.rules;
    DiffFlags diff_flags;
    CheckFlags check_flags;
    check_flags.rules = game.rules;
    AuditFlags audit_flags;
    WorldsFlags worlds_flags;
    LoadFlags load_flags;
    BenchFlags bench_flags;
    program.add_subcommand("demo", "Play a match over a lossy link, and catch a one-bit desync")
        ->callback([&] { action = run_demo; });
    add_serve(program, serve_options, action);
    add_run(program, run_flags, action);
    add_replay(program, replay_flags, action);
    add_diff(program, diff_flags, action);
    add_check(program, check_flags, action);
    add_audit(program, audit_flags, action);
    add_worlds(program, worlds_flags, action);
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
