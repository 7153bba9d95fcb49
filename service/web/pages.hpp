// The inspector's files. cmake/embed_pages.cmake writes the source.
#pragma once

#include <span>
#include <string_view>

namespace isostep::service {

struct WebPage {
    /// Such as `/index.html`.
    std::string_view path;
    std::string_view bytes;
    std::string_view gzipped;
};

/// None in a build without the web parts.
std::span<const WebPage> inspector_pages();

}  // namespace isostep::service
