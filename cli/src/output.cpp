#include "output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "isostep/printable.hpp"

namespace isostep::cli {

Exit fail(Exit exit, const Status& status) {
    std::fputs(("isostep: " + printable(status.to_string()) + "\n").c_str(), stderr);
    return exit;
}

Exit fail_call(const Status& status) {
    const bool is_ours = status.code == Code::unavailable || status.code == Code::internal ||
                         status.code == Code::data_loss || status.code == Code::aborted ||
                         status.code == Code::resource_exhausted;
    return fail(is_ours ? Exit::failure : Exit::bad_input, status);
}

void warn(const Status& status) {
    std::fputs(("isostep: warning: " + printable(status.to_string()) + "\n").c_str(), stderr);
}

void flush_output() {
    if (std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    }
}

}  // namespace isostep::cli
