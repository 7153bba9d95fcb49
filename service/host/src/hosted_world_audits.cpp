// The part of HostedWorld that gives the room's audits a thread, a timer and a place for their
// reports.
#include <utility>

#include "isostep/host/hosted_world.hpp"

namespace isostep::service {

void HostedWorld::serve_audits(RoomOutput& output) {
    for (FiledReport& filed : output.reports) {
        file(std::move(filed));
    }
    if (output.audit_order && ending_.ok()) {
        facilities_.scheduler.run_aside(
            Lane::audits, [self = shared_from_this(), order = *std::move(output.audit_order)] {
                Examination examination{order.number};
                const Status thrown = catch_failure([&] {
                    examination = examine(order, self->facilities_.audit_execution);
                    return Status{};
                });
                examination.failure = thrown.ok() ? examination.failure : thrown;
                self->submit({.run = [done = std::make_shared<Examination>(std::move(examination))](
                                         Room& room) { room.examined(std::move(*done)); }},
                             Admission::always);
            });
    }
    if (const std::optional<Time> due = room_.audit_deadline();
        due && due != audit_timer_set_for_) {
        audit_timer_set_for_ = due;
        audit_timer_.set(*due, [weak = weak_from_this()] {
            if (const auto self = weak.lock()) {
                self->submit({.run = [](Room& room) { room.set_time(steady_now()); }},
                             Admission::always);
            }
        });
    }
}

// The log gets nothing that a client has written.
void HostedWorld::file(FiledReport filed) {
    DesyncReport& report = filed.report;
    report.world_id = id_;
    report.server_build = this_build(facilities_.audit_execution);
    if (report.open) {
        ++facilities_.meters.desyncs;
        const std::uint64_t number = desync_numbers_[filed.number] =
            facilities_.desyncs.add(report);
        facilities_.warn(id_, "world " + id_ + ": desync " + std::to_string(number) + ": client " +
                                  std::to_string(report.client_id) + " in seat " +
                                  std::to_string(report.seat_id) + " differs at tick " +
                                  std::to_string(report.tick) + ": it has " + report.client_hash +
                                  " and the server " + report.server_hash);
    } else {
        const std::uint64_t number = desync_numbers_.extract(filed.number).mapped();
        facilities_.warn(id_, "world " + id_ + ": desync " + std::to_string(number) + ": " +
                                  std::string(cause_in_words(report.diagnosis.cause)));
        facilities_.desyncs.complete(number, {std::move(report), std::move(filed.evidence)});
        if (const Result<DesyncRegistry::Entry> entry = facilities_.desyncs.find(number);
            entry.ok()) {
            scribe_.file_desync(*entry);
        }
    }
}

}  // namespace isostep::service
