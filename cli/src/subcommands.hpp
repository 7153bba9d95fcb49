// Each subcommand and its flags. command_line.cpp and service_flags.cpp fill them in.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isostep/backend.hpp"
#include "isostep/frame.hpp"
#include "isostep/level_options.hpp"
#include "isostep/server.hpp"
#include "isostep/settings_file.hpp"
#include "isostep/tasks.hpp"
#include "isostep/token.hpp"
#include "output.hpp"

namespace isostep::cli {

struct ServeFlags {
    std::string config;
    SettingValues settings;
    bool print_config = false;
    const Rules* rules = nullptr;
};
Exit run_serve(const ServeFlags& flags);

/// A server to call.
struct Remote {
    std::string address = ServerOptions().listen;
    Credentials credentials;
};

struct TokenFlags {
    std::string key;
    Grant grant;
    std::uint64_t seconds = 3600;
};
Exit run_token(const TokenFlags& flags);

struct HealthFlags {
    std::string http;
    bool ready = false;
};
Exit run_health(const HealthFlags& flags);

struct DrainFlags {
    Remote server;
    std::optional<std::uint32_t> timeout_ms;
};
Exit run_drain(const DrainFlags& flags);

/// A scene file, or a level and how to read it.
struct SceneSource {
    std::string file;
    /// Absent if no flag gives any.
    std::optional<LevelOptions> level;
};

struct ImportFlags {
    SceneSource scene;
    /// Empty to write nothing.
    std::string output;
    const Rules* rules = nullptr;
    bool json = false;
};
Exit run_import(const ImportFlags& flags);

struct RunFlags {
    SceneSource scene;
    Tick ticks = 0;
    std::uint32_t workers = 1;
    Simd simd = Simd::automatic;
    bool hashes = false;
    bool events = false;
    bool profile = false;
    /// Files to write, if not empty.
    std::string record;
    std::string snapshot;
    bool json = false;
    const Rules* rules = nullptr;
};
Exit run_scene(const RunFlags& flags);

struct ReplayFlags {
    std::string file;
    std::uint32_t workers = 1;
    Simd simd = Simd::automatic;
    std::optional<Tick> from;
    std::optional<Tick> to;
    std::optional<std::uint64_t> part;
    std::string snapshot;
    bool info = false;
    bool json = false;
    const Rules* rules = nullptr;
};
Exit run_replay(const ReplayFlags& flags);

struct DiffFlags {
    std::string first;
    std::string second;
    bool json = false;
};
Exit run_diff(const DiffFlags& flags);

struct CheckFlags {
    SceneSource scene;
    Tick ticks = 0;
    std::uint32_t workers = 4;
    std::uint64_t seed = 1;
    bool no_players = false;
    bool json = false;
    const Rules* rules = nullptr;
};
Exit run_check(const CheckFlags& flags);

struct AuditFlags {
    Remote server;
    /// Read in place of the server, if not empty.
    std::string archive;
    std::string world;
    /// 0 lists them all.
    std::uint64_t number = 0;
    std::string evidence;
    bool watch = false;
    bool json = false;
};
Exit run_audit(const AuditFlags& flags);

enum class WorldsAction : std::uint8_t {
    list,
    create,
    step,
    pause,
    resume,
    destroy,
    download,
    move
};
/// In the order of `Clock`.
inline constexpr std::array<std::string_view, 3> clock_names{"manual", "strict", "real_time"};

struct WorldsFlags {
    Remote server;
    WorldsAction action = WorldsAction::list;
    std::string world;
    SceneSource scene;
    /// The recording to write.
    std::string file;
    /// In `clock_names`.
    std::size_t clock = 0;
    bool paused = false;
    bool ephemeral = false;
    bool take_ownership = false;
    MoveTarget target;
    Tick ticks = 1;
    bool json = false;
};
Exit run_worlds(const WorldsFlags& flags);

struct BenchFlags {
    /// Empty for all.
    std::vector<std::string> names;
    std::uint32_t workers = 1;
    Simd simd = Simd::automatic;
    std::uint32_t repeats = 1;
    bool json = false;
};
Exit run_benchmarks(const BenchFlags& flags);

enum class Transport : std::uint8_t { grpc, udp };

struct LoadFlags {
    Remote server;
    std::uint32_t players = 0;
    std::uint32_t seconds = 0;
    Transport transport = Transport::udp;
    std::uint32_t rtt_ms = 0;
    std::uint32_t jitter_ms = 0;
    double loss = 0;
    std::uint32_t seats = 4;
    std::uint32_t bodies = 32;
    std::uint32_t predicting = 8;
    bool json = false;
};
Exit run_load(const LoadFlags& flags);

struct ViewFlags {
    /// It may be a recording too.
    SceneSource file;
    std::string http;
    const Rules* rules = nullptr;
};
Exit run_view(const ViewFlags& flags);

struct DemoFlags {
    bool play = false;
    std::string http;
};
Exit run_demo();
Exit run_playground(const DemoFlags& flags);

}  // namespace isostep::cli
