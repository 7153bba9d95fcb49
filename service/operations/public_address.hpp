#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

namespace isostep::service {

/// Where players reach this server, if it has been told. Any thread may call any function.
class PublicAddress {
public:
    void set(std::string address, std::uint16_t udp_port) {
        udp_port_ = udp_port;
        const std::lock_guard lock(mutex_);
        address_ = std::move(address);
    }

    /// `HOST:PORT`, or empty.
    [[nodiscard]] std::string get() const {
        const std::lock_guard lock(mutex_);
        return address_;
    }

    /// 0 for the one that is bound.
    [[nodiscard]] std::uint16_t udp_port() const { return udp_port_; }

private:
    mutable std::mutex mutex_;
    std::string address_;
    std::atomic<std::uint16_t> udp_port_ = 0;
};

}  // namespace isostep::service
