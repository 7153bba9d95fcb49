#include "program.hpp"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <iostream>
#include <stdexcept>

namespace isostep::bench {
namespace {

constexpr std::uint32_t max_workers = 256;
constexpr std::uint32_t max_count = 100'000;

bool has(const std::vector<std::string_view>& names, std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

std::string joined(const std::vector<std::string_view>& names) {
    std::string text;
    for (const std::string_view name : names) {
        text.append(text.empty() ? "" : ", ").append(name);
    }
    return text;
}

Status refusal(std::string_view word, std::string message) {
    return {Code::invalid_argument, std::string(word), std::move(message)};
}

Status read_count(std::string_view flag, std::string_view text, std::uint32_t max,
                  std::uint32_t& count) {
    const char* const first = text.data();
    const char* const last = first + text.size();
    const auto [stop, error] = std::from_chars(first, last, count);
    if (error != std::errc{} || stop != last || count < 1 || count > max) {
        return refusal(flag, "must be a whole number from 1 to " + std::to_string(max));
    }
    return {};
}

Status read_flag(const Measure& measure, std::string_view flag, std::string_view value,
                 Options& options) {
    if (!has(measure.flags, flag)) {
        return refusal(flag, "is not among this measure's options: " + joined(measure.flags));
    }
    if (flag == "--workers") {
        return read_count(flag, value, max_workers, options.workers);
    }
    if (flag != "--scene") {
        return read_count(flag, value, max_count,
                          flag == "--rounds" ? options.rounds : options.ticks);
    }
    if (!has(measure.defaults.scenes, value)) {
        return refusal(flag, "must be one of " + joined(measure.defaults.scenes));
    }
    options.scenes.push_back(value);
    return {};
}

Result<Options> read_options(const Measure& measure, std::span<const std::string_view> words) {
    Options options = measure.defaults;
    options.scenes.clear();
    for (std::size_t i = 0; i < words.size(); i += 2) {
        const std::string_view value = i + 1 < words.size() ? words[i + 1] : "";
        if (Status status = read_flag(measure, words[i], value, options); !status.ok()) {
            return status;
        }
    }
    if (options.scenes.empty()) {
        options.scenes = measure.defaults.scenes;
    }
    return options;
}

void print_usage(std::span<const Measure> measures, std::ostream& out) {
    out << "Give one of these measures, and then any of its options, each with a value.\n";
    for (const Measure& measure : measures) {
        out << "\n  " << measure.name << " (" << joined(measure.flags) << ")\n      "
            << measure.summary << '\n';
    }
}

void print_rows(const std::vector<Row>& rows, std::ostream& out) {
    out << std::setprecision(10) << '[';
    for (const Row& row : rows) {
        out << (&row == rows.data() ? "" : ",\n ") << R"({"scene": ")" << row.scene
            << R"(", "workers": )" << row.workers;
        for (const auto& [name, value] : row.values) {
            out << R"(, ")" << name << R"(": )" << value;
        }
        out << '}';
    }
    out << "]\n" << std::flush;
}

}  // namespace

int run_program(std::span<const Measure> measures, std::span<const std::string_view> arguments,
                std::ostream& out, std::ostream& err) {
    const std::string_view name = arguments.empty() ? "" : arguments.front();
    const auto measure = std::find_if(measures.begin(), measures.end(),
                                      [&](const Measure& each) { return each.name == name; });
    if (measure == measures.end()) {
        const bool asked = name == "--help" || name == "-h";
        print_usage(measures, asked ? out : err);
        return asked ? 0 : 2;
    }
    const Result<Options> options = read_options(*measure, arguments.subspan(1));
    if (!options.ok()) {
        err << options.status().to_string() << '\n';
        return 2;
    }
    try {
        print_rows(measure->run(*options), out);
    } catch (const std::runtime_error& error) {
        err << name << ": " << error.what() << '\n';
        return 3;
    }
    return out.good() ? 0 : 3;
}

int run_program(std::span<const Measure> measures, int argc, const char* const* argv) {
    const std::vector<std::string_view> arguments(argv + std::min(argc, 1), argv + argc);
    return run_program(measures, arguments, std::cout, std::cerr);
}

}  // namespace isostep::bench
