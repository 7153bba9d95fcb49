#include "isostep/compression.hpp"

#include <zstd.h>

#include <stdexcept>

namespace isostep {

std::string compress(std::string_view bytes) {
    // A joiner waits for this, so speed counts for more than size.
    constexpr int level = 1;
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) {
        throw std::runtime_error(std::string("cannot compress: ") + ZSTD_getErrorName(size));
    }
    packed.resize(size);
    return packed;
}

Result<std::string> decompress(std::string_view bytes, std::size_t plain_bytes) {
    if (const auto stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
        stated != plain_bytes && stated != ZSTD_CONTENTSIZE_UNKNOWN) {
        return Status{Code::data_loss, "", "cannot be decompressed to the size that was announced"};
    }
    std::string plain(plain_bytes, '\0');
    const std::size_t size =
        ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) {
        return Status{Code::data_loss, "",
                      std::string("cannot be decompressed: ") + ZSTD_getErrorName(size)};
    }
    if (size != plain_bytes) {
        return Status{Code::data_loss, "", "is shorter than was announced"};
    }
    return plain;
}

}  // namespace isostep
