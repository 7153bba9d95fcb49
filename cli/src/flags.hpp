// The kinds of flag. CLI11 is slow to compile, so only the files that declare or list flags
// include this.
#pragma once

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <limits>
#include <utility>

#include "subcommands.hpp"
#include "values.hpp"

namespace isostep::cli {

/// What the chosen subcommand is to do, once the whole command line has been accepted.
using Action = std::function<Exit()>;

inline constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

/// Throws for a failure, which the parser then reports as that flag's.
template <class T>
T accepted(const std::string& flag, Result<T> value) {
    if (!value.ok()) {
        throw CLI::ValidationError(flag, value.status().to_string());
    }
    return *std::move(value);
}

/// On its own, CLI11 reads -1 as a huge count and 010 as eight. `Place` is `T`, or an optional one.
template <class Place, class T>
CLI::Option* add_count(CLI::App& app, const std::string& flag, Place& place, T min, T max,
                       const std::string& help) {
    const auto read = [&place, flag, min, max](const std::string& text) {
        place = static_cast<T>(accepted(flag, read_count(text, min, max)));
    };
    return app.add_option_function<std::string>(flag, read, help)->type_name("N");
}

/// `names` holds the name of each value of `T`, in order from 0.
template <class T>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, T& choice,
                        const std::vector<std::string_view>& names, const std::string& help) {
    const auto read = [&choice, flag, names](const std::string& text) {
        choice = static_cast<T>(accepted(flag, read_choice(text, names)));
    };
    return app.add_option_function<std::string>(flag, read, help)
        ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

inline CLI::Option* add_file(CLI::App& app, const std::string& flag, std::string& path,
                             const std::string& help) {
    return app.add_option(flag, path, help)
        ->type_name(flag.starts_with('-') ? "FILE" : "")
        ->check([](const std::string& text) { return text.empty() ? "must name a file" : ""; });
}

/// The argument `name`, and the flags of a level.
void add_scene(CLI::App& app, const std::string& name, SceneSource& scene);

/// Adds the subcommands that run a server or call one. Their flags live as long as `program`.
void add_service_commands(CLI::App& program, const Rules* rules, Action& action);

Exit print_completion(const CLI::App& program);

}  // namespace isostep::cli
