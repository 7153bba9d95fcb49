// What a peer's engine was built from and runs on, for the report of a desync.
#pragma once

#include <string>

#include "isostep/fields.hpp"
#include "isostep/status.hpp"
#include "isostep/tasks.hpp"

namespace isostep {

struct Build {
    static constexpr std::size_t max_text_bytes = 128;

    /// Of Isostep, such as `0.1.0`.
    std::string release{};
    std::uint32_t simulation_version = 0;
    std::string compiler{};
    std::string system{};
    /// The architecture, and the model where the processor tells it.
    std::string cpu{};
    std::string simd{};
    std::uint32_t workers = 0;
    /// Measured. A build that does breaks the determinism contract.
    bool fuses_multiply_add = false;

    static constexpr auto fields() {
        using R = Build;
        constexpr Allowed text = up_to(max_text_bytes);
        return FieldList{field(1, "release", &R::release, text),
                         field(2, "simulation_version", &R::simulation_version),
                         field(3, "compiler", &R::compiler, text),
                         field(4, "system", &R::system, text),
                         field(5, "cpu", &R::cpu, text),
                         field(6, "simd", &R::simd, text),
                         field(7, "workers", &R::workers),
                         field(8, "fuses_multiply_add", &R::fuses_multiply_add)};
    }
};

Status check(const Build& build);

/// This one, as it would run with `execution`.
Build this_build(const Execution& execution = {});

}  // namespace isostep
