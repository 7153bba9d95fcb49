#include "load/bot.hpp"

#include <algorithm>
#include <numeric>

#include "isostep/bench/car_yard.hpp"

namespace isostep::cli {
namespace {

constexpr Duration delay_step = std::chrono::microseconds(100);
constexpr Duration longest_delay = std::chrono::seconds(30);

}  // namespace

void Tally::add(const Tally& other) {
    for (const auto count : {&Tally::desyncs, &Tally::inputs, &Tally::late_inputs,
                             &Tally::rollbacks, &Tally::rerun_ticks, &Tally::bytes,
                             &Tally::reconnects, &Tally::on_udp, &Tally::limited}) {
        this->*count += other.*count;
    }
    delays.resize(std::max(delays.size(), other.delays.size()));
    std::transform(other.delays.begin(), other.delays.end(), delays.begin(), delays.begin(),
                   std::plus());
}

double Tally::delay_ms(double quantile) const {
    double left = quantile * static_cast<double>(
                                 std::accumulate(delays.begin(), delays.end(), std::uint64_t{0}));
    std::size_t steps = 0;
    for (; steps < delays.size() && left > 0; ++steps) {
        left -= static_cast<double>(delays[steps]);
    }
    return static_cast<double>(steps) *
           std::chrono::duration<double, std::milli>(delay_step).count();
}

void Bot::play() {
    const Session& session = client_.session();
    // One that is too slow for its ticks must still come back now and then.
    for (int events = 0; events < 64 && client_.active(); ++events) {
        if (steered_tick_ != session.input_tick() + 1) {
            steered_tick_ = session.input_tick() + 1;
            static_cast<void>(
                client_.set_input(bench::weaving_input(session.joined().seat_id, steered_tick_)));
        }
        const SessionEvent event = client_.next_event(std::chrono::milliseconds(0));
        if (std::holds_alternative<std::monostate>(event)) {
            return;
        }
        note(event);
    }
}

void Bot::note(const SessionEvent& event) {
    if (const auto* ticked = std::get_if<event::Ticked>(&event)) {
        if (const std::optional<Time> deadline = client_.session().deadline_of(ticked->tick)) {
            const Duration delay = std::chrono::steady_clock::now().time_since_epoch() - *deadline;
            const auto steps = static_cast<std::size_t>(
                std::clamp(delay, Duration::zero(), longest_delay) / delay_step);
            tally_.delays.resize(std::max(tally_.delays.size(), steps + 1));
            ++tally_.delays[steps];
        }
    } else if (const auto* predicted = std::get_if<event::Predicted>(&event)) {
        tally_.rerun_ticks += predicted->rerun_ticks;
    } else if (std::holds_alternative<event::Desynced>(event)) {
        ++tally_.desyncs;
    } else if (std::holds_alternative<event::PredictionLimited>(event)) {
        tally_.limited = 1;
    }
}

void Bot::start_measuring() {
    tally_ = {.desyncs = tally_.desyncs, .limited = tally_.limited};
    figures_at_start_ = client_.session().network();
    bytes_at_start_ = client_.bytes_received();
}

Tally Bot::tally() const {
    const NetworkFigures figures = client_.session().network();
    Tally tally = tally_;
    tally.inputs = figures.sealed_inputs - figures_at_start_.sealed_inputs;
    tally.late_inputs = figures.missing_inputs - figures_at_start_.missing_inputs;
    tally.rollbacks = figures.rollbacks - figures_at_start_.rollbacks;
    tally.bytes = client_.bytes_received() - bytes_at_start_;
    tally.reconnects = figures.reconnects;
    tally.on_udp = figures.uses_udp ? 1 : 0;
    return tally;
}

}  // namespace isostep::cli
