// isostep_measure: what `isostep bench` does not time. bench/compare runs it and judges the
// figures.
#include <array>

#include "measures.hpp"

int main(int argc, char** argv) {
    using namespace isostep::bench;
    const std::array measures{saves(),       rollback(), serial_share(),
                              small_world(), batch(),    scaling()};
    return run_program(measures, argc, argv);
}
