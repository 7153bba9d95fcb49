// The cause of a desync, from the experiments of both sides. docs/desyncs.md lists the steps.
#pragma once

#include "isostep/audit/inquiry.hpp"

namespace isostep::audit {

/// Whether the server's own re-run gave the hashes that it recorded.
bool agrees_with_itself(const play::Transcript& transcript, const Dispute& dispute);
/// Whether the replica's state was wrong before the tick began.
bool differed_before(const play::Transcript& transcript);

/// The cause, the phase and the findings.
Diagnosis verdict(const play::Transcript& transcript, const Dispute& dispute);

}  // namespace isostep::audit
