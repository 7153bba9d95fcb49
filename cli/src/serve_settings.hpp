// The settings of `isostep serve`. Each is a key of the config file, a variable and a flag.
#pragma once

#include <functional>

#include "subcommands.hpp"

namespace isostep::cli {

struct Setting {
    /// In snake_case.
    std::string name{};
    SettingKind kind = SettingKind::text;
    std::string value_name{};
    /// Empty for a limit, which the help leaves out.
    std::string help{};
    /// It takes one text, unless it is a list. Paths are relative to `base`.
    std::function<Status(const std::vector<std::string>& texts, const std::filesystem::path& base)>
        set{};
    std::function<std::string()> json{};
};

/// They refer to `options`.
std::vector<Setting> settings_of(ServerOptions& options);
std::string flag_of(std::string name);

/// The file's settings, then the variables', then the flags'. An unknown variable gets a warning.
Result<ServerOptions> gather_options(const ServeFlags& flags);

}  // namespace isostep::cli
