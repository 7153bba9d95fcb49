// Isostep's side of the schedule in save_schedule.hpp.
#include <array>

#include "measures.hpp"
#include "save_schedule.hpp"
#include "ticking.hpp"

namespace isostep::bench {
namespace {

struct SavedWorld {
    World world;
    std::array<Save, save_slots> ring{};

    // The fingerprint that follows is the tick's hash.
    void tick() { must(world.advance({.tick = world.tick() + 1})); }
    std::size_t save(std::size_t slot) { return world.save(ring.at(slot)); }
    void restore(std::size_t slot) { world.restore(ring.at(slot)); }
    [[nodiscard]] Hash fingerprint() const { return world.hash(); }
};

std::vector<Row> measure(const Options& options) {
    ThreadPool pool(options.workers);
    std::vector<Row> rows;
    for (const std::string_view name : options.scenes) {
        SavedWorld engine{must(World::create(save_scene(name), {&pool}))};
        const SaveTimes times = time_saves(engine, options.rounds);
        rows.push_back({std::string(name),
                        options.workers,
                        {{"save_ms", times.save_ms},
                         {"restore_ms", times.restore_ms},
                         {"save_bytes", times.save_bytes}}});
    }
    return rows;
}

}  // namespace

Measure saves() { return save_measure(measure); }

}  // namespace isostep::bench
