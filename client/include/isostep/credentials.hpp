// What a client or a backend shows a server, and how it knows that server. See docs/security.md.
#pragma once

#include <string>

namespace isostep {

struct Credentials {
    /// A JSON Web Token. Without `tls`, anyone on the way can read it.
    std::string token{};
    bool tls = false;
    /// The certificates that may have signed the server's, as PEM. The system's if empty.
    std::string authorities{};
    // As PEM, for a server that asks its clients for a certificate.
    std::string certificate{};
    std::string key{};
    /// The name that the server's certificate has, if that is not the host of its address.
    std::string server_name{};
};

}  // namespace isostep
