// The server's part in the audit of one desync, as a pure state machine: what the replica says goes
// in, and questions and a diagnosis come out.
#pragma once

#include <optional>
#include <string>

#include "isostep/audit/locator.hpp"

namespace isostep::audit {

/// A tick as the server ran it again.
struct Retrial {
    /// With the rules' commands.
    Frame frame;
    Inventory before;
    Inventory after;
    play::TickAccount account;
    /// Of a second run, on one thread with no SIMD, in which the rules ran if they are here.
    Hash hash_by_rules;
};

/// `world` is at the tick before the frame's, and is left at the frame's.
Result<Retrial> retry(World& world, const Execution& execution, const Frame& frame);

/// The two sides of a desync.
struct Dispute {
    /// As the server recorded them, of the tick before and of the tick.
    Hash agreed_hash = 0;
    Hash server_hash = 0;
    Hash client_hash = 0;
    Build server_build{};
    Build client_build{};
};

class Inquiry {
public:
    Inquiry(Retrial retrial, Dispute dispute);

    /// The testimony has been checked. A second one starts the walk again.
    void hear(const play::Testimony& testimony);
    /// Fails, and changes nothing, if it does not fit the question.
    Status hear(const play::AuditAnswer& answer);

    /// What it waits to hear, but for its number and epoch. Absent before the testimony, and once
    /// done.
    [[nodiscard]] std::optional<play::AuditQuestion> question() const;
    [[nodiscard]] bool is_done() const { return transcript_.testimony && !question(); }
    /// From all that it has heard so far.
    [[nodiscard]] Diagnosis diagnosis() const;
    [[nodiscard]] const play::Transcript& transcript() const { return transcript_; }

private:
    Retrial retrial_;
    Dispute dispute_;
    play::Transcript transcript_;
    std::optional<Locator> locator_;
    bool locates_before_ = false;
};

}  // namespace isostep::audit
