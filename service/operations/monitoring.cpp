#include "operations/monitoring.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <limits>

#include "isostep/build.hpp"

namespace isostep::service {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;

class Metrics {
public:
    void count(const char* name, const char* help, auto value) {
        add(name, help, MetricType::Counter).counter.value = static_cast<double>(value);
    }

    void gauge(const char* name, const char* help, auto value,
               std::vector<ClientMetric::Label> labels = {}) {
        ClientMetric& metric = add(name, help, MetricType::Gauge);
        metric.gauge.value = static_cast<double>(value);
        metric.label = std::move(labels);
    }

    void histogram(const char* name, const char* help, const Timings& timings) {
        ClientMetric::Histogram& histogram = add(name, help, MetricType::Histogram).histogram;
        for (std::size_t i = 0; i < timings.buckets.size(); ++i) {
            histogram.sample_count += timings.buckets.at(i);
            const bool has_bound = i < Timings::bounds_us.size();
            histogram.bucket.push_back(
                {histogram.sample_count, has_bound
                                             ? static_cast<double>(Timings::bounds_us.at(i)) / 1e6
                                             : std::numeric_limits<double>::infinity()});
        }
        histogram.sample_sum = static_cast<double>(timings.sum_ns) / 1e9;
    }

    [[nodiscard]] std::string text() const {
        const prometheus::Serializer& serializer = prometheus::TextSerializer();
        return serializer.Serialize(families_);
    }

private:
    ClientMetric& add(const char* name, const char* help, MetricType type) {
        if (families_.empty() || families_.back().name != name) {
            families_.push_back({name, help, type, {}});
        }
        return families_.back().metric.emplace_back();
    }

    std::vector<prometheus::MetricFamily> families_;
};

void add_meters(const Meters& meters, Metrics& out) {
    out.histogram("isostep_tick_duration_seconds", "Time to seal a tick, with its hash.",
                  meters.tick_time);
    out.histogram("isostep_tick_lateness_seconds", "From a real-time tick's deadline to its start.",
                  meters.tick_lateness);
    out.count("isostep_late_inputs_total", "Inputs that a real-time tick was sealed without.",
              meters.late_inputs.load());
    out.count("isostep_desyncs_total", "Desyncs that were recorded.", meters.desyncs.load());
    out.count("isostep_calls_total", "Calls and streams that began.", meters.calls.load());
    out.count("isostep_refused_calls_total", "Calls that were refused for their token.",
              meters.refused_calls.load());
    out.count("isostep_refused_worlds_total", "Worlds that were built but not taken.",
              meters.refused_worlds.load());
    out.count("isostep_sent_bytes_total", "Bytes to players and spectators, without headers.",
              meters.bytes_sent.load());
    out.count("isostep_received_bytes_total", "Bytes from players and spectators, without headers.",
              meters.bytes_received.load());
    out.gauge("isostep_connections", "Play streams.", meters.connections.load());
}

void add_census(Census census, Metrics& out) {
    for (const auto& [state, name] : {std::pair(WorldState::manual, "manual"),
                                      {WorldState::running, "running"},
                                      {WorldState::paused, "paused"},
                                      {WorldState::waiting, "waiting"},
                                      {WorldState::finished, "finished"},
                                      {WorldState::failed, "failed"}}) {
        out.gauge("isostep_worlds", "Worlds, by their state.", census.worlds[state],
                  {{"state", name}});
    }
    out.gauge("isostep_players", "Connected players.", census.players);
    out.gauge("isostep_spectators", "Connected spectators.", census.spectators);
    out.gauge("isostep_waiting_calls", "Calls that wait for a world's turn or a worker.",
              census.waiting_calls);
    out.gauge("isostep_load_ratio", "The share of the workers' time that ticks on a clock take.",
              census.load);
    out.gauge("isostep_storage_lag_seconds", "Age of the oldest change that is not on the disk.",
              std::chrono::duration<double>(census.storage.lag).count());
    out.gauge("isostep_storage_waiting_bytes", "Changes that are not on the disk.",
              census.storage.unstored_bytes);
    out.gauge("isostep_storage_used_bytes", "What the data folder holds.",
              census.storage.size_bytes);
    out.gauge("isostep_storage_failing", "1 while the data folder cannot be written.",
              census.storage_is_failing);
    out.gauge("isostep_archive_waiting", "Worlds and desyncs that have yet to be archived.",
              census.unarchived);
}

void add_process(Metrics& out) {
    const Build build = this_build({});
    out.gauge("isostep_build_info", "The server's versions, as labels.", 1,
              {{"release", build.release},
               {"simulation_version", std::to_string(build.simulation_version)}});
    out.count("process_cpu_seconds_total", "User and system time.",
              static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    std::int64_t pages = 0;
    if (std::ifstream("/proc/self/statm") >> pages >> pages) {
        out.gauge("process_resident_memory_bytes", "Resident memory.",
                  pages * sysconf(_SC_PAGESIZE));
    }
}

HttpResponse verdict(const Status& status) {
    return {status.ok() ? 200U : 503U, status.to_string() + "\n"};
}

}  // namespace

HttpResponse answer_monitor(Host* host, const std::string& path) {
    if (path == "/healthz") {
        return verdict(host == nullptr || host->is_responsive()
                           ? Status{}
                           : Status{Code::unavailable, "", "the workers are stuck"});
    }
    if (path != "/readyz" && path != "/metrics") {
        return {404, "The paths are /healthz, /readyz and /metrics.\n"};
    }
    if (host == nullptr) {
        return verdict({Code::unavailable, "", "the server is starting"});
    }
    if (path == "/readyz") {
        return verdict(host->check_has_room());
    }
    Metrics metrics;
    add_meters(host->meters(), metrics);
    add_census(host->census(), metrics);
    add_process(metrics);
    return {200, metrics.text(), "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace isostep::service
