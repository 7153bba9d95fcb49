# Recordings: writing, reading, replaying and comparing them. No libprotobuf, so that a device can
# replay one.

isostep_add_library(recording
  src/clip.cpp
  src/database.cpp
  src/evidence.cpp
  src/file_diff.cpp
  src/file_kind.cpp
  src/files.cpp
  src/playback.cpp
  src/recording.cpp
  src/recording_writer.cpp
  src/replay.cpp
  src/schema.cpp)
# Only a server has a data folder.
if(UNIX)
  target_sources(isostep_recording PRIVATE
    src/data_folder.cpp src/data_reader.cpp src/data_retention.cpp)
endif()
target_include_directories(isostep_recording PUBLIC include)
target_link_libraries(isostep_recording PUBLIC isostep::audit PRIVATE isostep::envelope SQLite::SQLite3)
