// libFuzzer's entry points:  fuzzer --TARGET CORPUS_FOLDER [-FLAG=VALUE...]
// libFuzzer ignores an argument that starts with two hyphens.
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>

#include "fuzz/targets.hpp"

namespace {

const isostep::fuzz::Target* chosen = nullptr;

void write_seeds(const std::filesystem::path& folder) {
    std::size_t number = 0;
    for (const std::string& seed : chosen->seeds()) {
        std::ofstream(folder / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
    }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
    const std::span<char*> arguments(*values, static_cast<std::size_t>(*count));
    std::string names;
    for (const isostep::fuzz::Target& target : isostep::fuzz::targets()) {
        const std::string flag = std::string("--") + target.name;
        chosen = arguments.size() > 2 && arguments[1] == flag ? &target : chosen;
        names += " " + flag;
    }
    if (chosen == nullptr) {
        std::fprintf(stderr, "Give one of%s, and then a folder or a file.\n", names.c_str());
        std::_Exit(2);
    }
    if (std::filesystem::is_directory(arguments[2])) {
        write_seeds(arguments[2]);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    chosen->run({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
