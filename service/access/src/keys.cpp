#include "isostep/access/keys.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <memory>

#include "isostep/printable.hpp"
#include "isostep/settings_file.hpp"

namespace isostep::service {
namespace {

constexpr int min_rsa_bits = 2048;

Status bad(std::string message) { return {Code::invalid_argument, "", std::move(message)}; }

Result<Key> read_pem(const std::string& pem, KeyUse use) {
    const std::unique_ptr<BIO, decltype(&BIO_free)> source(
        BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
    const auto no_password = [](char* /*buffer*/, int /*size*/, int /*writing*/, void* /*user*/) {
        return -1;
    };
    const auto read = use == KeyUse::signing ? PEM_read_bio_PrivateKey : PEM_read_bio_PUBKEY;
    const bool is_of_kind =
        pem.find(use == KeyUse::signing ? "PRIVATE KEY-----" : "BEGIN PUBLIC KEY") !=
        std::string::npos;
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
        is_of_kind ? read(source.get(), nullptr, no_password, nullptr) : nullptr, EVP_PKEY_free);
    ERR_clear_error();
    if (!key) {
        return bad(use == KeyUse::signing
                       ? "must be a private key without a password"
                       : "must be a PUBLIC KEY, as `openssl pkey -pubout` writes it");
    }
    const int bits = EVP_PKEY_get_bits(key.get());
    if (EVP_PKEY_is_a(key.get(), "RSA") == 1 && bits >= min_rsa_bits) {
        return Key{pem, "RS256"};
    }
    if (EVP_PKEY_is_a(key.get(), "EC") == 1 && (bits == 256 || bits == 384 || bits == 521)) {
        return Key{pem, "ES" + std::to_string(bits == 521 ? 512 : bits)};
    }
    return bad("must be an RSA key of 2048 bits or more, or an EC key on P-256, P-384 or P-521");
}

// A public key in another form would pass for a secret, and anyone could then sign with it.
Result<Key> read_secret(const std::string& line) {
    const auto is_plain = [](char letter) {
        return letter > ' ' && letter <= '~' && letter != '"' && letter != '{';
    };
    if (line.size() < min_secret_bytes || !std::ranges::all_of(line, is_plain)) {
        return bad(
            "must be PEM, or a secret of 32 or more ASCII characters without spaces, quotes or "
            "braces, "
            "as `openssl rand -hex 32` makes it");
    }
    return Key{line, "HS256"};
}

}  // namespace

Result<std::vector<Key>> read_keys(const std::filesystem::path& file, KeyUse use) {
    const Result<std::vector<std::string>> lines = read_lines(file);
    if (!lines.ok()) {
        return lines.status();
    }
    const auto begins_block = [](const std::string& line) {
        return line.starts_with("-----BEGIN ");
    };
    const bool is_pem = std::ranges::any_of(*lines, begins_block);
    std::vector<Key> keys;
    std::string block;
    for (std::size_t i = 0; i < lines->size(); ++i) {
        const std::string& line = (*lines)[i];
        if (begins_block(line)) {
            block.clear();
        }
        block.append(line).append("\n");
        const bool ends_key =
            is_pem ? line.starts_with("-----END ") && line != "-----END EC PARAMETERS-----"
                   : !line.empty() && !line.starts_with("# ");
        if (!ends_key) {
            continue;
        }
        Result<Key> key = is_pem ? read_pem(block, use) : read_secret(line);
        if (!key.ok()) {
            return key.status().within(printable(file.string()) + ":" + std::to_string(i + 1));
        }
        keys.push_back(*std::move(key));
    }
    if (keys.empty()) {
        return bad("holds no key").within(printable(file.string()));
    }
    return keys;
}

}  // namespace isostep::service
