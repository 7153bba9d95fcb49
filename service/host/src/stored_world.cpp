#include "isostep/host/stored_world.hpp"

namespace isostep::service {

StoredSetup StoredSetup::of(const Room& room, const std::string& request_id) {
    const ClockOptions& clock = room.clock().options();
    StoredSetup setup{
        clock.kind,
        static_cast<std::uint32_t>(clock.strict_timeout / std::chrono::milliseconds(1)),
        room.match(),
        room.script()->encoded,
        {},
        request_id};
    for (const AssetHandle& asset : room.script()->assets) {
        setup.script_assets.push_back(info_of(*asset).id);
    }
    return setup;
}

std::string Move::hold() const {
    switch (stage) {
        case Stage::leaving:
            return "it is being moved";
        case Stage::left:
            return "it has moved to " + address +
                   ", which has yet to confirm: call MoveWorld again";
        case Stage::arriving:
            return "it is a copy, which the server that sent it has yet to give up";
        case Stage::none:
        case Stage::arrived:
            break;
    }
    return "";
}

}  // namespace isostep::service
