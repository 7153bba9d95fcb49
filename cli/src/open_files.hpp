#pragma once

#include <sys/resource.h>

namespace isostep::cli {

/// Each connection takes a descriptor, and the usual soft limit is 1,024.
inline void allow_most_open_files() {
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

}  // namespace isostep::cli
