#include "play_stream.hpp"

namespace isostep {

std::unique_ptr<PlayStream> (*const open_grpc_stream)(const StreamOptions&) = nullptr;

}  // namespace isostep
