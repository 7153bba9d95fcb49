#include "isostep/sealed_channel.hpp"

#include <sodium.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "isostep/play_terms.hpp"

namespace isostep {
namespace {

constexpr std::size_t id_bytes = 8;
constexpr std::size_t counter_bytes = 4;
constexpr std::size_t head_bytes = id_bytes + counter_bytes;

static_assert(SealedChannel::key_bytes == crypto_aead_chacha20poly1305_ietf_KEYBYTES);
static_assert(SealedChannel::overhead_bytes ==
              head_bytes + crypto_aead_chacha20poly1305_ietf_ABYTES);
static_assert(play::max_datagram_bytes + SealedChannel::overhead_bytes < 1200);

using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) {
        throw std::runtime_error("libsodium cannot start");
    }
}

void write_number(unsigned char* to, std::uint64_t value, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes; ++i) {
        to[i] = static_cast<unsigned char>(value >> (8 * i));
    }
}

std::uint64_t read_number(std::string_view bytes) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    return value;
}

/// Both ends share the key, so the sender is part of it. That also keeps a packet from being
/// reflected.
Nonce nonce_of(SealedChannel::End sender, std::uint32_t counter) {
    Nonce nonce{static_cast<unsigned char>(sender)};
    write_number(&nonce[nonce.size() - counter_bytes], counter, counter_bytes);
    return nonce;
}

const unsigned char* raw(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}
unsigned char* writable(std::string& bytes) {
    return reinterpret_cast<unsigned char*>(bytes.data());
}

}  // namespace

std::string random_bytes(std::size_t count) {
    start_sodium();
    std::string bytes(count, '\0');
    randombytes_buf(bytes.data(), count);
    return bytes;
}

SealedChannel::SealedChannel(End end, std::uint64_t connection_id, std::string_view key)
    : end_(end), connection_id_(connection_id) {
    start_sodium();
    std::copy_n(raw(key), std::min(key.size(), key_bytes), key_.begin());
}

std::optional<std::string> SealedChannel::seal(std::string_view bytes) {
    if (last_sealed_ == std::numeric_limits<std::uint32_t>::max()) {
        return std::nullopt;
    }
    std::string packet(bytes.size() + overhead_bytes, '\0');
    unsigned char* const head = writable(packet);
    write_number(head, connection_id_, id_bytes);
    write_number(head + id_bytes, ++last_sealed_, counter_bytes);
    crypto_aead_chacha20poly1305_ietf_encrypt(head + head_bytes, nullptr, raw(bytes), bytes.size(),
                                              head, head_bytes, nullptr,
                                              nonce_of(end_, last_sealed_).data(), key_.data());
    return packet;
}

std::optional<SealedChannel::Opened> SealedChannel::open(std::string_view packet) {
    if (packet.size() < overhead_bytes || connection_of(packet) != connection_id_) {
        return std::nullopt;
    }
    const auto counter =
        static_cast<std::uint32_t>(read_number(packet.substr(id_bytes, counter_bytes)));
    const bool newest = counter > last_opened_;
    if (!newest && (last_opened_ - counter >= window || opened_[last_opened_ - counter])) {
        return std::nullopt;
    }
    std::string bytes(packet.size() - overhead_bytes, '\0');
    const End sender = end_ == End::client ? End::server : End::client;
    if (crypto_aead_chacha20poly1305_ietf_decrypt(
            writable(bytes), nullptr, nullptr, raw(packet) + head_bytes, packet.size() - head_bytes,
            raw(packet), head_bytes, nonce_of(sender, counter).data(), key_.data()) != 0) {
        return std::nullopt;
    }
    if (newest) {
        opened_ <<= counter - last_opened_;
        last_opened_ = counter;
    }
    opened_.set(last_opened_ - counter);
    return Opened{std::move(bytes), newest};
}

std::uint64_t SealedChannel::connection_of(std::string_view packet) {
    return packet.size() < id_bytes ? 0 : read_number(packet.substr(0, id_bytes));
}

}  // namespace isostep
