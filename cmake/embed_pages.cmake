# cmake -DFOLDER=dir -DOUTPUT=file -P embed_pages.cmake writes the source of service/web/pages.hpp,
# with every file of the folder. With no folder it has none.

function(literal_of path variable)
  file(READ ${path} hex HEX)
  file(SIZE ${path} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${variable} "{\"${escaped}\", ${size}}" PARENT_SCOPE)
endfunction()

if(FOLDER)
  file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
endif()
list(LENGTH names count)
file(WRITE ${OUTPUT} "#include <array>\n\n#include \"web/pages.hpp\"\n
std::span<const isostep::service::WebPage> isostep::service::inspector_pages() {
static constexpr std::array<WebPage, ${count}> pages{\n")
# gzip's header has the time, which would make each build differ.
set(ENV{SOURCE_DATE_EPOCH} 1)
foreach(name IN LISTS names)
  file(ARCHIVE_CREATE OUTPUT ${OUTPUT}.gz PATHS ${FOLDER}/${name} FORMAT raw COMPRESSION GZip)
  literal_of(${FOLDER}/${name} bytes)
  literal_of(${OUTPUT}.gz gzipped)
  file(APPEND ${OUTPUT} "WebPage{\"/${name}\",\n${bytes},\n${gzipped}},\n")
endforeach()
file(APPEND ${OUTPUT} "};\nreturn pages;\n}\n")
