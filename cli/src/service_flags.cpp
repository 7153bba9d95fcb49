// The flags of the subcommands that run a server or call one.
#include <algorithm>
#include <memory>

#include "flags.hpp"
#include "isostep/printable.hpp"
#include "serve_settings.hpp"

namespace isostep::cli {
namespace {

/// Makes a subcommand's flags, which its callback keeps alive.
template <class Flags>
Flags& attach(CLI::App& app, Action& action, Exit (*run)(const Flags&)) {
    const auto flags = std::make_shared<Flags>();
    app.callback([&action, flags, run] { action = [flags, run] { return run(*flags); }; });
    return *flags;
}

/// The flag names a file, so that no secret is in the list of processes.
CLI::Option* add_contents(CLI::App& app, const std::string& flag, std::string& contents,
                          const std::string& help) {
    const auto read = [&contents, flag](const std::string& path) {
        std::vector<std::string> lines = accepted(flag, read_lines(path));
        std::erase(lines, "");
        if (lines.empty()) {
            throw CLI::ValidationError(flag, printable(path) + " is empty");
        }
        contents = fmt::format("{}", fmt::join(lines, "\n"));
    };
    return app.add_option_function<std::string>(flag, read, help)->type_name("FILE");
}

CLI::Option* add_server(CLI::App& app, Remote& server) {
    CLI::Option* const address =
        app.add_option("--server", server.address, "The server's address (" + server.address + ")")
            ->type_name("HOST:PORT");
    Credentials& credentials = server.credentials;
    credentials.token = variable("ISOSTEP_TOKEN");
    add_contents(app, "--token-file", credentials.token,
                 "Holds a token (the variable ISOSTEP_TOKEN)");
    CLI::Option* const tls = app.add_flag("--tls", credentials.tls, "The server has TLS");
    add_contents(app, "--tls-authorities", credentials.authorities,
                 "Who may have signed its certificate (the system's)")
        ->needs(tls);
    add_contents(app, "--tls-certificate", credentials.certificate,
                 "For a server that asks for one")
        ->needs(tls);
    add_contents(app, "--tls-key", credentials.key, "Of that certificate")->needs(tls);
    app.add_option("--tls-server-name", credentials.server_name,
                   "The name in its certificate (the host of --server)")
        ->type_name("NAME")
        ->needs(tls);
    return address;
}

void add_setting(CLI::App& app, const Setting& setting, SettingValues& given) {
    const std::string name = setting.name;
    CLI::Option* option = nullptr;
    if (setting.kind == SettingKind::flag) {
        const auto note = [&given, name](std::int64_t count) {
            given[name] = {count > 0 ? "true" : "false"};
        };
        option =
            app.add_flag_function(flag_of(name) + ",!" + flag_of("no_" + name), note, setting.help);
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    } else if (setting.kind == SettingKind::texts) {
        const auto note = [&given, name](const std::vector<std::string>& texts) {
            given[name] = texts;
        };
        option =
            app.add_option_function<std::vector<std::string>>(flag_of(name), note, setting.help)
                ->type_name(setting.value_name);
    } else {
        const auto note = [&given, name](const std::string& text) { given[name] = {text}; };
        option = app.add_option_function<std::string>(flag_of(name), note, setting.help)
                     ->type_name(setting.value_name);
    }
    if (setting.help.empty()) {
        option->group("");
    }
}

void add_serve(CLI::App& program, const Rules* rules, Action& action) {
    CLI::App& app = *program.add_subcommand("serve", "Host worlds over gRPC");
    ServeFlags& flags = attach(app, action, run_serve);
    flags.rules = rules;
    flags.config = variable("ISOSTEP_CONFIG");
    add_file(app, "--config", flags.config,
             "A JSON file of settings, which variables and flags override");
    app.add_flag("--print-config", flags.print_config, "Only print every setting, as such a file");
    ServerOptions unused;
    for (const Setting& setting : settings_of(unused)) {
        add_setting(app, setting, flags.settings);
    }
    app.footer(
        "Each limit that --print-config shows is a flag too, such as --max-worlds N.\n"
        "Each setting is also a variable, such as ISOSTEP_LISTEN.");
}

void add_token(CLI::App& program, Action& action) {
    constexpr std::uint64_t ten_years_s = 315'576'000;
    CLI::App& app = *program.add_subcommand("token", "Make an access token");
    TokenFlags& flags = attach(app, action, run_token);
    Grant& grant = flags.grant;
    add_file(app, "--key", flags.key, "A secret, or a private key")->required();
    add_choice(app, "--role", grant.role, {role_names.begin(), role_names.end()}, "What it may do")
        ->required();
    app.add_option("--world", grant.world_id, "Of a player or a spectator")->type_name("ID");
    add_count(app, "--seat", grant.seat_id, SeatId{1}, std::numeric_limits<SeatId>::max(),
              "Of a player (any that is free)");
    app.add_option("--subject", grant.subject, "Whose it is: a player's id")->type_name("TEXT");
    app.add_option("--audience", grant.audience, "The servers' --token-audience")
        ->type_name("TEXT");
    add_count(app, "--seconds", flags.seconds, std::uint64_t{1}, ten_years_s,
              "How long it lasts (3600)");
}

void add_health(CLI::App& program, Action& action) {
    CLI::App& app = *program.add_subcommand("health", "Ask whether a server is alive");
    HealthFlags& flags = attach(app, action, run_health);
    app.add_option("--http", flags.http, "As given to serve")
        ->type_name("HOST:PORT")
        ->envname("ISOSTEP_HTTP")
        ->required();
    app.add_flag("--ready", flags.ready, "Ask whether it would take a world");
}

void add_drain(CLI::App& program, Action& action) {
    CLI::App& app = *program.add_subcommand("drain", "Have a server stop after its matches");
    DrainFlags& flags = attach(app, action, run_drain);
    add_server(app, flags.server);
    add_count(app, "--timeout-ms", flags.timeout_ms, 0U, std::numeric_limits<std::uint32_t>::max(),
              "When it stops all the same (its --drain-ms)");
}

void add_target(CLI::App& move, MoveTarget& target) {
    move.add_option("TARGET", target.address, "Where the server reaches the other")
        ->type_name("")
        ->required();
    add_contents(move, "--target-token-file", target.token,
                 "Holds an admin's token for the other (the same)");
    CLI::Option* const tls =
        move.add_flag("--target-tls", target.tls, "The other has TLS (as with --tls)");
    add_contents(move, "--target-authorities", target.authorities,
                 "Who may have signed its certificate")
        ->needs(tls);
    move.add_option("--target-server-name", target.server_name, "The name in that certificate")
        ->type_name("NAME")
        ->needs(tls);
    move.add_option("--public-address", target.public_address,
                    "Where clients reach it (what it advertises)")
        ->type_name("HOST:PORT");
}

void add_audit(CLI::App& program, Action& action) {
    CLI::App& app = *program.add_subcommand("audit", "List and explain a server's desyncs");
    AuditFlags& flags = attach(app, action, run_audit);
    CLI::Option* const number =
        add_count(app, "NUMBER", flags.number, std::uint64_t{1}, no_limit, "The one to explain")
            ->type_name("");
    CLI::Option* const server = add_server(app, flags.server);
    app.add_option("--world", flags.world, "Only this world's (all)")->type_name("ID");
    add_file(app, "--evidence", flags.evidence, "Write the file that reproduces it")->needs(number);
    app.add_flag("--watch", flags.watch, "Explain each new one, until stopped")->excludes(number);
    add_file(app, "--archive", flags.archive, "Read a server's archive, or one file of it")
        ->type_name("PATH")
        ->excludes(server)
        ->excludes("--watch", "--evidence");
    app.add_flag("--json", flags.json, "Print JSON");
}

void add_worlds(CLI::App& program, Action& action) {
    CLI::App& app = *program.add_subcommand("worlds", "List and manage a server's worlds");
    WorldsFlags& flags = attach(app, action, run_worlds);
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
    CLI::App& create = add("create", WorldsAction::create, "Make one from a scene file or a level");
    add_scene(create, "SCENE", flags.scene);
    add_choice(create, "--clock", flags.clock, {clock_names.begin(), clock_names.end()},
               "What seals its ticks (manual)");
    create.add_flag("--paused", flags.paused, "Do not start its clock");
    create.add_flag("--ephemeral", flags.ephemeral, "Neither store nor archive it");
    add_count(add("step", WorldsAction::step, "Step one that is manual or paused"), "--ticks",
              flags.ticks, Tick{1}, no_limit, "How many ticks (1)");
    add("pause", WorldsAction::pause, "Stop its clock");
    add("resume", WorldsAction::resume, "Start its clock")
        .add_flag("--take-ownership", flags.take_ownership,
                  "Give up a move whose other server is gone for good");
    add_target(add("move", WorldsAction::move, "Hand it to another server, with its clients"),
               flags.target);
    add("destroy", WorldsAction::destroy, "End it, and tell its clients");
    add_file(
        add("download", WorldsAction::download, "Write a recording of the ticks that are held"),
        "FILE", flags.file, "The recording")
        ->required();
}

void add_load(CLI::App& program, Action& action) {
    CLI::App& app = *program.add_subcommand("load", "Play bots against a server, and measure it");
    LoadFlags& flags = attach(app, action, run_load);
    add_server(app, flags.server)->description("The server's address")->required();
    add_count(app, "--players", flags.players, 1U, 10'000U,
              "How many bots; the first eight predict")
        ->required();
    add_count(app, "--seconds", flags.seconds, 1U, 86'400U, "How long they play")->required();
    add_choice(app, "--transport", flags.transport, {"grpc", "udp"}, "For inputs and frames (udp)");
    add_count(app, "--rtt-ms", flags.rtt_ms, 0U, 2000U, "Added to each round trip (0)");
    add_count(app, "--jitter-ms", flags.jitter_ms, 0U, 2000U,
              "By how much that varies, either way (0)");
    const auto read_loss = [&flags](const std::string& text) {
        const Result<double> share = read_number(text);
        flags.loss = share.ok() ? *share : -1;
        if (const bool is_share = flags.loss >= 0 && flags.loss <= 0.9; !is_share) {
            throw CLI::ValidationError(
                "--loss", "must be a share from 0 to 0.9, such as 0.05, not " + excerpt(text));
        }
    };
    app.add_option_function<std::string>("--loss", read_loss,
                                         "The share of packets lost each way (0)")
        ->type_name("SHARE");
    add_count(app, "--seats", flags.seats, 1U, 64U, "Players, and so cars, in each world (4)");
    add_count(app, "--bodies", flags.bodies, 0U, 100'000U, "Other awake bodies in each world (32)");
    add_count(app, "--predicting", flags.predicting, 0U, 1024U,
              "Bots that simulate and predict (8)");
    app.add_flag("--json", flags.json, "Print one JSON object");
}

}  // namespace

void add_service_commands(CLI::App& program, const Rules* rules, Action& action) {
    add_serve(program, rules, action);
    for (const auto add : {add_worlds, add_audit, add_load, add_token, add_health, add_drain}) {
        add(program, action);
    }
}

}  // namespace isostep::cli
