// Each subcommand and its flags. command_line.cpp fills them in, so that only it compiles CLI11.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isostep/frame.hpp"
#include "isostep/server.hpp"
#include "isostep/tasks.hpp"
#include "output.hpp"

namespace isostep::cli {

Exit serve(ServerOptions options);

struct RunFlags {
    std::string scene;
    Tick ticks = 0;
    std::uint32_t workers = 1;
    Simd simd = Simd::automatic;
    bool hashes = false;
    bool events = false;
    bool profile = false;
    bool json = false;
    const Rules* rules = nullptr;
};
Exit run_scene(const RunFlags& flags);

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
    std::string server;
    std::uint32_t players = 0;
    std::uint32_t seconds = 0;
    Transport transport = Transport::udp;
    std::uint32_t rtt_ms = 0;
    std::uint32_t jitter_ms = 0;
    double loss = 0;
    std::uint32_t seats = 4;
    std::uint32_t bodies = 32;
    bool json = false;
};
Exit run_load(const LoadFlags& flags);

Exit run_demo();

}  // namespace isostep::cli
