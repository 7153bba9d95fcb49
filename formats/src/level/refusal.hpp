// Why a level cannot be imported. It is thrown only within this folder, and `add_level` catches it.
#pragma once

#include <string>

namespace isostep::formats {

struct Refusal {
    /// Within the file, such as `nodes[3].mesh`. Empty for the whole of it.
    std::string place{};
    std::string message{};
};

}  // namespace isostep::formats
