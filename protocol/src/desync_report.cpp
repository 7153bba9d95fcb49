#include "isostep/desync_report.hpp"

#include <algorithm>
#include <array>

#include "isostep/wire.hpp"

namespace isostep {
namespace {

struct CauseText {
    std::string_view name;
    std::string_view words;
};

/// A cause that only a later release knows reads as the first.
CauseText text_of(Cause cause) {
    constexpr std::array<CauseText, 7> texts{
        {{"undecided", "the experiments did not decide"},
         {"version", "a different version"},
         {"asset", "a different asset"},
         {"frames", "different frames were applied"},
         {"outside_change", "the state was changed between ticks, outside advance"},
         {"rules", "the game's rules diverged"},
         {"arithmetic", "the step's own arithmetic"}}};
    const std::size_t index = static_cast<std::size_t>(cause) - 1;
    return texts.at(index < texts.size() ? index : 0);
}

}  // namespace

Status check(const std::vector<Label>& labels) {
    if (labels.size() > max_labels) {
        return {Code::invalid_argument, "labels", "must be at most " + std::to_string(max_labels)};
    }
    for (std::size_t i = 0; i < labels.size(); ++i) {
        for (const Status& status :
             {check_text(labels[i].name, max_label_bytes).within("name"),
              check_text(labels[i].value, max_label_bytes).within("value")}) {
            if (!status.ok()) {
                return status.within("labels", i);
            }
        }
    }
    return {};
}

std::string_view cause_name(Cause cause) { return text_of(cause).name; }
std::string_view cause_in_words(Cause cause) { return text_of(cause).words; }

void Diagnosis::add(const std::vector<Difference>& some) {
    differences.insert(differences.end(), some.begin(), some.end());
    more_differences = more_differences || differences.size() > max_differences;
    differences.resize(std::min(differences.size(), max_differences));
}

void Diagnosis::compare(const Inventory& first, const Inventory& second) {
    const Differences found = diff(first, second, max_differences);
    difference_tick = first.tick();
    more_differences = more_differences || found.more;
    add(found.list);
}

std::string Diagnosis::summary() const {
    std::string text(cause_in_words(cause));
    if (!phase.empty()) {
        text += ", first in the phase " + phase;
    }
    if (!differences.empty()) {
        const Difference& lead = differences.front();
        text += "; " + (lead.field.empty() ? "" : lead.field + " of ") + lead.entity + " differs";
    }
    return text;
}

std::string encode(const DesyncReport& report) { return wire::encode(report); }

Result<DesyncReport> decode_report(std::string_view bytes) {
    return wire::decode<DesyncReport>(bytes, wire::Unknown::skip);
}

}  // namespace isostep
