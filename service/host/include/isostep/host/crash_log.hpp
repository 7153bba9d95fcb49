// Which worlds have brought the process down. A fatal signal notes the world that its thread was
// at. SIGKILL cannot be caught, so it blames nobody.
#pragma once

#include <filesystem>
#include <map>

#include "isostep/data_folder.hpp"

namespace isostep::service {

/// How often each is in the file, which has a number on each line.
std::map<WorldNumber, int> read_crashes(const std::filesystem::path& file);
/// Takes over the process's fatal signals. Each then ends it as it would have.
void note_crashes_in(const std::filesystem::path& file);

/// While it lives, a crash of this thread is that world's.
class Suspect {
public:
    explicit Suspect(WorldNumber world);
    Suspect(const Suspect&) = delete;
    Suspect& operator=(const Suspect&) = delete;
    ~Suspect();

private:
    WorldNumber earlier_;
};

}  // namespace isostep::service
