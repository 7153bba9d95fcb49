// A bash script that completes whatever subcommands and flags the program declares.
#include <algorithm>

#include "flags.hpp"

namespace isostep::cli {
namespace {

struct Arms {
    /// By the subcommands so far: the words that may come next.
    std::string words;
    /// By those and a flag that takes a value: its choices, if it has a list of them.
    std::string values;
};

std::vector<const CLI::Option*> options_of(const CLI::App& app) {
    std::vector<const CLI::Option*> options = app.get_options();
    if (app.get_fallthrough()) {
        const CLI::App& parent = *app.get_parent();
        std::ranges::copy_if(
            parent.get_options(), std::back_inserter(options),
            [&](const CLI::Option* each) { return each != parent.get_help_ptr(); });
    }
    return options;
}

void add_arms(const CLI::App& app, const std::string& path, Arms& arms) {
    std::vector<std::string> subcommands;
    for (const CLI::App* each : app.get_subcommands({})) {
        subcommands.push_back(each->get_name());
        add_arms(*each, path + " " + each->get_name(), arms);
    }
    std::vector<std::string> flags;
    for (const CLI::Option* option : options_of(app)) {
        std::string choices = option->get_type_name();
        choices = choices.find('|') == std::string::npos ? "" : choices;
        std::ranges::replace(choices, '|', ' ');
        for (const std::string& name : option->get_lnames()) {
            flags.push_back("--" + name);
            if (option->get_items_expected_max() > 0) {
                arms.values += fmt::format("    '{} --{}') words='{}' ;;\n", path, name, choices);
            }
        }
    }
    arms.words += fmt::format("        '{}') subcommands='{}' flags='{}' ;;\n", path,
                              fmt::join(subcommands, " "), fmt::join(flags, " "));
}

}  // namespace

Exit print_completion(const CLI::App& program) {
    Arms arms;
    add_arms(program, "", arms);
    fmt::print(R"script(_complete_{0}() {{
    local chosen='' subcommands flags words word
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}" ''; do
        case $chosen in
{1}        esac
        [[ -n $word && " $subcommands " == *" $word "* ]] && chosen+=" $word"
    done
    case "$chosen $3" in
{2}    *) [[ $2 == -* ]] && words=$flags || words=$subcommands ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _complete_{0} {0}
)script",
               program.get_name(), arms.words, arms.values);
    return Exit::success;
}

}  // namespace isostep::cli
