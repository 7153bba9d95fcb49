#include "operations/http_peer.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace isostep {
namespace {

sockaddr_in loopback(int port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

bool read_more(int peer, std::string& text) {
    std::array<char, 4096> block{};
    const ssize_t size = read(peer, block.data(), block.size());
    text.append(block.data(), size > 0 ? static_cast<std::size_t>(size) : 0);
    return size > 0;
}

void write_all(int peer, const std::string& text) {
    send(peer, text.data(), text.size(), MSG_NOSIGNAL);
}

}  // namespace

std::string http_get(const std::string& address, const std::string& path) {
    const int peer = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const sockaddr_in where = loopback(std::stoi(address.substr(address.rfind(':') + 1)));
    std::string response;
    if (connect(peer, reinterpret_cast<const sockaddr*>(&where), sizeof where) == 0) {
        write_all(peer,
                  "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
        while (read_more(peer, response)) {
        }
    }
    close(peer);
    return response;
}

HttpStandIn::HttpStandIn(Handler handler)
    : handler_(std::move(handler)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in where = loopback(0);
    if (bind(socket_, reinterpret_cast<const sockaddr*>(&where), sizeof where) != 0 ||
        listen(socket_, 16) != 0) {
        throw std::runtime_error("cannot listen");
    }
    thread_ = std::thread([this] {
        for (int peer = 0; (peer = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
             close(peer)) {
            answer(peer);
        }
    });
}

HttpStandIn::~HttpStandIn() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
}

std::string HttpStandIn::port() const {
    sockaddr_in where{};
    socklen_t size = sizeof where;
    getsockname(socket_, reinterpret_cast<sockaddr*>(&where), &size);
    return std::to_string(ntohs(where.sin_port));
}

void HttpStandIn::answer(int peer) const {
    const std::string length = "Content-Length: ";
    std::string request;
    while (read_more(peer, request)) {
        const std::size_t head_end = request.find("\r\n\r\n");
        if (head_end == std::string::npos) {
            continue;
        }
        const std::size_t field = request.find(length);
        const std::string body = request.substr(head_end + 4);
        if (field > head_end || body.size() >= std::stoul(request.substr(field + length.size()))) {
            const std::string reply = handler_(request.substr(0, request.find(" HTTP/")), body);
            write_all(peer,
                      "HTTP/1.1 200 OK\r\n" + length + std::to_string(reply.size()) + "\r\n\r\n");
            write_all(peer, reply);
            return;
        }
    }
}

}  // namespace isostep
