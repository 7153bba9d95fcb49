// libpng's simple API is not used, as it applies the gamma that paint programs write.
#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstring>

#include "isostep/printable.hpp"
#include "level/refusal.hpp"
#include "level/samples.hpp"

namespace isostep::formats {
namespace {

/// Deflate packs no more bytes than this into one.
constexpr std::size_t max_expansion = 1032;

class PngReader {
public:
    explicit PngReader(std::string_view bytes) : size_(bytes.size()), unread_(bytes) {
        png_set_read_fn(png_, this, take_bytes);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    /// `work` may hold nothing that needs destroying, since libpng leaves it by a jump.
    template <class Work>
    void call(const Work& work) {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            throw Refusal{fmt::format("byte {}", size_ - unread_.size()),
                          "is not a valid PNG file: " + complaint()};
        }
        work(png_, info_);
    }

    [[nodiscard]] std::string complaint() const { return printable(error_.data()); }

private:
    static void take_bytes(png_structp png, png_bytep into, std::size_t count) {
        std::string_view& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
        if (count > unread.size()) {
            png_error(png, "it ends too soon");
        }
        std::memcpy(into, unread.data(), count);
        unread.remove_prefix(count);
    }

    static void note(png_structp png, png_const_charp message) {
        auto& error = static_cast<PngReader*>(png_get_error_ptr(png))->error_;
        error.at(std::string_view(message).copy(error.data(), error.size() - 1)) = 0;
    }

    [[noreturn]] static void fail(png_structp png, png_const_charp message) {
        note(png, message);
        png_longjmp(png, 1);
    }

    std::size_t size_;
    std::string_view unread_;
    std::array<char, 256> error_{};
    png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, note);
    png_infop info_ = png_create_info_struct(png_);
};

/// Of 1 to 4 channels, each of 1 or 2 bytes.
void take_pixels(const std::vector<png_byte>& bytes, std::size_t channels, std::size_t depth_bytes,
                 Samples& samples) {
    samples.greatest_possible = depth_bytes == 1 ? 255 : 65'535;
    for (std::size_t at = 0; at < bytes.size(); at += channels * depth_bytes) {
        const auto channel = [&](std::size_t index) {
            const png_byte* const first = &bytes[at + index * depth_bytes];
            return static_cast<std::uint16_t>(depth_bytes == 1 ? first[0]
                                                               : first[0] * 256 + first[1]);
        };
        samples.values.push_back(channel(0));
        samples.is_coloured |=
            channels >= 3 && (channel(1) != channel(0) || channel(2) != channel(0));
        if (channels % 2 == 0) {
            samples.transparent.push_back(channel(channels - 1) <= samples.greatest_possible / 2);
        }
    }
}

}  // namespace

Samples read_png(std::string_view bytes, std::size_t max_side) {
    PngReader reader(bytes);
    Samples samples;
    std::size_t stored_row_bytes = 0;
    reader.call([&](png_structp png, png_infop info) {
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png, info);
        samples.columns = png_get_image_width(png, info);
        samples.rows = png_get_image_height(png, info);
        stored_row_bytes = png_get_rowbytes(png, info);
    });
    check_sides(samples.columns, samples.rows, max_side);
    if (stored_row_bytes * samples.rows > max_expansion * bytes.size()) {
        throw Refusal{
            "", fmt::format("is too short for its {} by {} pixels", samples.columns, samples.rows)};
    }
    std::size_t channels = 0;
    std::size_t depth_bytes = 0;
    reader.call([&](png_structp png, png_infop info) {
        png_set_expand(png);
        png_set_interlace_handling(png);
        png_read_update_info(png, info);
        channels = png_get_channels(png, info);
        depth_bytes = png_get_bit_depth(png, info) / 8U;
    });
    const std::size_t row_bytes = samples.columns * channels * depth_bytes;
    std::vector<png_byte> pixels(row_bytes * samples.rows);
    std::vector<png_bytep> rows(samples.rows);
    for (std::size_t row = 0; row < samples.rows; ++row) {
        rows[row] = &pixels[row * row_bytes];
    }
    reader.call([&](png_structp png, png_infop /*info*/) {
        png_read_image(png, rows.data());
        png_read_end(png, nullptr);
    });
    samples.doubt = reader.complaint();
    take_pixels(pixels, channels, depth_bytes, samples);
    return samples;
}

}  // namespace isostep::formats
