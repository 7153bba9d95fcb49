// The wire codec of the public messages, compiled once.
#include "isostep/scene.hpp"
#include "isostep/wire.hpp"

namespace isostep {

std::string encode_frame(const Frame& frame) { return wire::encode(frame); }
std::string encode_scene(const Scene& scene) { return wire::encode(scene); }

Result<Frame> decode_frame(std::string_view bytes) { return wire::decode<Frame>(bytes); }
Result<Batch> decode_batch(std::string_view bytes) { return wire::decode<Batch>(bytes); }
Result<SeatInput> decode_seat_input(std::string_view bytes) {
    return wire::decode<SeatInput>(bytes);
}
Result<Scene> decode_scene(std::string_view bytes) { return wire::decode<Scene>(bytes); }

}  // namespace isostep
