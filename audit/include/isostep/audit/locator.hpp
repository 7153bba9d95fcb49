// The walk down the hash tree, from the sections that differ to the entities that do.
#pragma once

#include <array>
#include <vector>

#include "isostep/play_audit.hpp"

namespace isostep::audit {

/// It cuts each range that differs where its own entities divide evenly, so the rounds are the
/// logarithm of their number, whatever the other side says. It follows the first `max_audit_nodes`
/// ranges of each round.
class Locator {
public:
    /// `theirs` has a hash for each section.
    Locator(Inventory own, const std::vector<Hash>& theirs);

    /// Empty once it is done.
    [[nodiscard]] const std::vector<play::AuditNode>& nodes() const { return nodes_; }
    /// Fails, and changes nothing, if the answer does not fit the nodes.
    Status take(const std::vector<play::NodeAnswer>& answers);
    /// Adds all that it has found.
    void conclude(Diagnosis& diagnosis) const;

private:
    struct Fetched {
        std::vector<std::string> own;
        std::vector<std::string> theirs;
        /// Entities whose records did not all come.
        std::vector<Difference> unseen;
        std::optional<Difference> first;
    };

    void follow(Section section, const KeyRange& range);
    void keep(Section section, const KeyRange& range, const play::NodeAnswer& answer);

    Inventory own_;
    std::vector<play::AuditNode> nodes_;
    std::array<Fetched, section_count> fetched_;
    bool skipped_ = false;
};

}  // namespace isostep::audit
