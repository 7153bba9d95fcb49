// The measures that play against a server over loopback.
#pragma once

#include <chrono>
#include <stdexcept>

#include "isostep/backend.hpp"
#include "isostep/client.hpp"
#include "isostep/server.hpp"
#include "program.hpp"

namespace isostep::bench {

template <class T>
T must(Result<T> result) {
    if (!result.ok()) {
        throw std::runtime_error(result.status().to_string());
    }
    return *std::move(result);
}

inline Time now() { return std::chrono::steady_clock::now().time_since_epoch(); }
inline double ms_in(Duration time) {
    return std::chrono::duration<double, std::milli>(time).count();
}

std::vector<Row> measure_join(const Options& options);
std::vector<Row> measure_locate(const Options& options);

}  // namespace isostep::bench
