// The program, and the flags of the subcommands that need no server.
#include <absl/synchronization/mutex.h>

#include <algorithm>
#include <cstdlib>
#include <exception>

#include "flags.hpp"
#include "isostep/cli.hpp"
#include "isostep/format_versions.hpp"
#include "isostep/hash.hpp"
#include "isostep/printable.hpp"
#include "isostep/rules.hpp"

namespace isostep::cli {
namespace {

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

CLI::Option* add_http(CLI::App& app, std::string& http) {
    return app.add_option("--http", http, "Where to serve the page (a free port of 127.0.0.1)")
        ->type_name("HOST:PORT");
}

void add_demo(CLI::App& program, DemoFlags& flags, Action& action) {
    CLI::App& app = *program.add_subcommand(
        "demo", "Play a match over a lossy link, and catch a one-bit desync");
    CLI::Option* const play =
        app.add_flag("--play", flags.play, "Keep a match running, to join it from a browser");
    add_http(app, flags.http)->needs(play);
    app.callback([&] { action = [&] { return flags.play ? run_playground(flags) : run_demo(); }; });
}

void add_view(CLI::App& program, ViewFlags& flags, Action& action) {
    CLI::App& app =
        *program.add_subcommand("view", "Show a recording, a scene or a level in a browser");
    add_scene(app, "FILE", flags.file);
    app.get_option("FILE")->description("A recording, a desync's evidence, a scene or a level");
    add_http(app, flags.http);
    app.callback([&] { action = [&] { return run_view(flags); }; });
}

void add_run(CLI::App& program, RunFlags& flags, Action& action) {
    CLI::App& app = *program.add_subcommand("run", "Step a scene or a level and print its state");
    add_scene(app, "SCENE", flags.scene);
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

void add_import(CLI::App& program, ImportFlags& flags, Action& action) {
    CLI::App& app =
        *program.add_subcommand("import", "Turn a level into a scene file and its assets");
    add_scene(app, "FILE", flags.scene);
    add_file(app, "-o,--output", flags.output, "The scene file to write. Without it, only report");
    app.add_flag("--json", flags.json, "Print one JSON object");
    app.callback([&] { action = [&] { return run_import(flags); }; });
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
    add_scene(app, "SCENE", flags.scene);
    add_count(app, "--ticks", flags.ticks, Tick{0}, no_limit, "How many ticks to step")->required();
    add_workers(app, flags.workers, "Threads for every other re-run (4)");
    add_count(app, "--seed", flags.seed, std::uint64_t{0}, no_limit,
              "Of the players who take the seats (1)");
    app.add_flag("--no-players", flags.no_players, "Leave the seats empty");
    app.add_flag("--json", flags.json, "Print one JSON object");
    app.callback([&] { action = [&] { return run_check(flags); }; });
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

void add_completion(CLI::App& program, Action& action) {
    CLI::App& app = *program.add_subcommand("completion", "Print a script for bash's Tab key");
    app.callback([&] { action = [&] { return print_completion(program); }; });
}

std::string version_of(const Program& game) {
    return fmt::format(
        "isostep {}\nsimulation version {}\nsnapshot format {}\nrecording format {}\n"
        "data folder format {}{}",
        ISOSTEP_VERSION, simulation_version, snapshot_format_version, recording_format_version,
        data_folder_format_version, game.rules ? "\nrules " + to_string(game.rules->id()) : "");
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
    program.set_version_flag("--version", version_of(game));
    program.footer(
        "Exit status: 0 success, 1 a divergence, 2 bad usage or input, 3 other failure.");
    program.require_subcommand(0, 1);

    Action action;
    RunFlags run_flags;
    run_flags.rules = game.rules;
    ImportFlags import_flags;
    import_flags.rules = game.rules;
    ReplayFlags replay_flags;
    replay_flags.rules = game.rules;
    DiffFlags diff_flags;
    CheckFlags check_flags;
    check_flags.rules = game.rules;
    BenchFlags bench_flags;
    DemoFlags demo_flags;
    ViewFlags view_flags;
    view_flags.rules = game.rules;
    add_demo(program, demo_flags, action);
    add_view(program, view_flags, action);
    add_run(program, run_flags, action);
    add_import(program, import_flags, action);
    add_replay(program, replay_flags, action);
    add_diff(program, diff_flags, action);
    add_check(program, check_flags, action);
    add_bench(program, bench_flags, action);
    add_service_commands(program, game.rules, action);
    add_completion(program, action);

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

void add_scene(CLI::App& app, const std::string& name, SceneSource& scene) {
    add_file(app, name, scene.file, "A scene's JSON, or a level: glTF, GLB, OBJ, PNG, RAW or R16")
        ->required();
    const auto add = [&](const std::string& flag, const char* type, const std::string& help,
                         auto set) {
        const auto read = [&scene, flag, set](const std::string& text) {
            set(scene.level ? *scene.level : scene.level.emplace(), flag, text);
        };
        app.add_option_function<std::string>(flag, read, help)
            ->type_name(type)
            ->group("For a level");
    };
    const auto add_switch = [&](const std::string& flag, const std::string& help, auto set) {
        app.add_flag_callback(
               flag, [&scene, set] { set(scene.level ? *scene.level : scene.level.emplace()); },
               help)
            ->group("For a level");
    };
    using Text = const std::string&;
    add("--units", "m|cm|mm|in|ft", "What a length of 1 in it is (m)",
        [](LevelOptions& level, Text flag, Text text) {
            level.units = static_cast<LengthUnit>(
                accepted(flag, read_choice(text, {"m", "cm", "mm", "in", "ft"})));
        });
    add("--up", "y|z", "Its axis that points up (y)",
        [](LevelOptions& level, Text flag, Text text) {
            level.up = static_cast<UpAxis>(accepted(flag, read_choice(text, {"y", "z"})));
        });
    add("--scale", "X", "A further factor on every length (1)",
        [](LevelOptions& level, Text flag, Text text) {
            level.scale = accepted(flag, read_number(text));
        });
    add_switch("--collide-all", "Meshes collide even where its physics gives them no collider",
               [](LevelOptions& level) { level.collide_all = true; });
    add("--spacing", "X", "Between a height map's samples (1)",
        [](LevelOptions& level, Text flag, Text text) {
            level.height_map.spacing = accepted(flag, read_number(text));
        });
    add("--height", "X", "Of a height map's white above its black (100)",
        [](LevelOptions& level, Text flag, Text text) {
            level.height_map.height = accepted(flag, read_number(text));
        });
    add("--hole-value", "N", "The sample that makes a hole in a height map",
        [](LevelOptions& level, Text flag, Text text) {
            level.height_map.hole_value =
                static_cast<std::uint32_t>(accepted(flag, read_count(text, 0, 65'535)));
        });
    add("--columns", "N", "Of a raw height map that is not square",
        [](LevelOptions& level, Text flag, Text text) {
            level.height_map.columns =
                static_cast<std::uint32_t>(accepted(flag, read_count(text, 2, 1'000'000)));
        });
    add_switch("--big-endian", "A raw height map has the high byte first",
               [](LevelOptions& level) { level.height_map.big_endian = true; });
}

int run_program(int argc, const char* const* argv, const Program& program) {
    // gRPC would write a line to standard error for every handshake that a stranger fails.
    setenv("GRPC_VERBOSITY", "NONE", 0);  // NOLINT(concurrency-mt-unsafe): before any thread.
    // Debian builds gRPC's mutexes with a debugging aid that takes a twentieth of a server's time.
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    try {
        const Exit exit = parse_and_run(argc, argv, program);
        flush_output();
        return static_cast<int>(exit);
    } catch (const std::exception& error) {
        return static_cast<int>(fail(Exit::failure, {Code::internal, "", error.what()}));
    }
}

}  // namespace isostep::cli
