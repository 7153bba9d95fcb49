#include "isostep/audit/locator.hpp"

#include <algorithm>
#include <utility>

namespace isostep::audit {

Locator::Locator(Inventory own, const std::vector<Hash>& theirs) : own_(std::move(own)) {
    for (const Section section : all_sections) {
        if (own_.hash(section) != theirs.at(static_cast<std::size_t>(section))) {
            follow(section, {});
        }
    }
}

void Locator::follow(Section section, const KeyRange& range) {
    if (nodes_.size() == play::max_audit_nodes) {
        skipped_ = true;
        return;
    }
    play::AuditNode node{std::string(section_name(section)), range};
    const std::span<const EntityKey> keys = own_.keys(section, range);
    const std::size_t parts = std::min(keys.size(), play::max_node_parts);
    for (std::size_t part = 1; part < parts; ++part) {
        node.cuts.push_back(
            keys[static_cast<std::size_t>(std::uint64_t{keys.size()} * part / parts)]);
    }
    nodes_.push_back(std::move(node));
}

Status Locator::take(const std::vector<play::NodeAnswer>& answers) {
    if (answers.size() != nodes_.size()) {
        return {Code::invalid_argument, "nodes", "must have one for each that was asked"};
    }
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const std::size_t cuts = nodes_[i].cuts.size();
        if (answers[i].hashes.size() != (cuts == 0 ? 0 : cuts + 1)) {
            return Status{Code::invalid_argument, "hashes", "must have one for each part"}.within(
                "nodes", i);
        }
    }
    const std::vector<play::AuditNode> asked = std::exchange(nodes_, {});
    for (std::size_t i = 0; i < asked.size(); ++i) {
        const Section section = section_from_name(asked[i].section).value_or(Section::header);
        if (asked[i].cuts.empty()) {
            keep(section, asked[i].range, answers[i]);
        }
        const std::vector<KeyRange> parts = asked[i].parts();
        for (std::size_t part = 0; part < answers[i].hashes.size(); ++part) {
            if (answers[i].hashes[part] != own_.hash(section, parts[part])) {
                follow(section, parts[part]);
            }
        }
    }
    return {};
}

void Locator::keep(Section section, const KeyRange& range, const play::NodeAnswer& answer) {
    Fetched& fetched = fetched_.at(static_cast<std::size_t>(section));
    skipped_ = skipped_ || answer.omits_records;
    const std::span<const EntityKey> keys = own_.keys(section, range);
    const Difference entity =
        difference_of(section, keys.empty() ? range.first : keys.front(), own_);
    fetched.first = fetched.first.value_or(entity);
    if (answer.omits_records && answer.records.empty()) {
        fetched.unseen.push_back(entity);
        return;
    }
    for (std::string& record : own_.records(section, range, 1)) {
        fetched.own.push_back(std::move(record));
    }
    fetched.theirs.insert(fetched.theirs.end(), answer.records.begin(), answer.records.end());
}

void Locator::conclude(Diagnosis& diagnosis) const {
    diagnosis.difference_tick = own_.tick();
    diagnosis.more_differences = diagnosis.more_differences || skipped_ || !nodes_.empty();
    for (const Section section : all_sections) {
        const Fetched& fetched = fetched_.at(static_cast<std::size_t>(section));
        const auto found = diff_records(section, fetched.own, fetched.theirs, own_);
        if (found.ok()) {
            diagnosis.add(*found);
            // The wire has no way to say that an enum is 0.
            if (found->empty() && fetched.unseen.empty() && fetched.first) {
                diagnosis.add({*fetched.first});
            }
        } else {
            diagnosis.findings.push_back("The replica sent a record that cannot be read: " +
                                         found.status().to_string() + ".");
        }
        diagnosis.add(fetched.unseen);
    }
}

}  // namespace isostep::audit
