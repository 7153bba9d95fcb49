// Where the settings of `isostep serve` come from, and which source wins.
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "isostep/printable.hpp"
#include "serve_settings.hpp"
#include "values.hpp"

namespace isostep::cli {
namespace {

constexpr std::string_view variable_prefix = "ISOSTEP_";

std::string variable_of(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
        return static_cast<char>(std::toupper(letter));
    });
    return name.insert(0, variable_prefix);
}

/// Kubernetes makes variables for every service, so an unknown one cannot be an error.
void warn_of_unknown_variables(const std::vector<Setting>& settings) {
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const std::string_view name = text.substr(0, text.find('='));
        const bool is_known =
            name == "ISOSTEP_CONFIG" || name == "ISOSTEP_TOKEN" || name == "ISOSTEP_LIBRARY" ||
            std::ranges::any_of(
                settings, [&](const Setting& each) { return variable_of(each.name) == name; });
        if (name.starts_with(variable_prefix) && !is_known) {
            warn({Code::invalid_argument, printable(name), "is no setting, and is ignored"});
        }
    }
}

SettingValues read_variables(const std::vector<Setting>& settings) {
    SettingValues values;
    for (const Setting& setting : settings) {
        std::istringstream value(variable(variable_of(setting.name).c_str()));
        for (std::string each;
             std::getline(value, each, setting.kind == SettingKind::texts ? ':' : '\0');) {
            values[setting.name].push_back(each);
        }
    }
    return values;
}

Result<SettingValues> read_file(const std::string& path, const std::vector<Setting>& settings) {
    std::map<std::string, SettingKind> keys;
    for (const Setting& setting : settings) {
        keys.emplace(setting.name, setting.kind);
    }
    return path.empty() ? SettingValues{} : read_settings(path, keys);
}

struct Source {
    SettingValues values;
    /// What a setting is called there.
    std::function<std::string(const std::string&)> spell;
    std::filesystem::path base{};
};

}  // namespace

Result<ServerOptions> gather_options(const ServeFlags& flags) {
    ServerOptions options{.rules = flags.rules};
    const std::vector<Setting> settings = settings_of(options);
    warn_of_unknown_variables(settings);
    const Result<SettingValues> file = read_file(flags.config, settings);
    if (!file.ok()) {
        return file.status();
    }
    constexpr const char* sidecar_variable = "AGONES_SDK_HTTP_PORT";
    SettingValues sidecar;
    if (const std::string port = variable(sidecar_variable); !port.empty()) {
        sidecar["agones_port"] = {port};
    }
    const std::vector<Source> sources{
        {sidecar, [](const std::string& /*name*/) { return sidecar_variable; }},
        {*file, [&](const std::string& name) { return flags.config + ": " + name; },
         std::filesystem::path(flags.config).parent_path()},
        {read_variables(settings), variable_of},
        {flags.settings, flag_of}};
    // As from a shell's variable that is unset. A file may have it, since --print-config writes it.
    for (const char* const name : {"data", "archive"}) {
        const auto given = flags.settings.find(name);
        if (given != flags.settings.end() && std::ranges::count(given->second, "") > 0) {
            return Status{Code::invalid_argument, flag_of(name), "must name a folder"};
        }
    }
    for (const Source& source : sources) {
        for (const auto& [name, texts] : source.values) {
            if (const Status status =
                    std::ranges::find(settings, name, &Setting::name)->set(texts, source.base);
                !status.ok()) {
                return status.within(source.spell(name));
            }
        }
    }
    return options;
}

}  // namespace isostep::cli
