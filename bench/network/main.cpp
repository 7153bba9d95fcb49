#include "network.hpp"

int main(int argc, char** argv) {
    using namespace isostep::bench;
    const std::vector<Measure> measures{
        {"join",
         "A replica joins 5,000 bodies, of which 1,000 are awake",
         {"--workers", "--rounds"},
         {.rounds = 9},
         measure_join},
        {"locate",
         "The audit finds one changed body among 10,000 that are awake",
         {"--workers", "--rounds"},
         {.rounds = 9},
         measure_locate}};
    return run_program(measures, argc, argv);
}
