#include "web/site.hpp"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "operations/monitoring.hpp"
#include "web/pages.hpp"

namespace isostep::service {
namespace {

/// Nothing comes from elsewhere, no text becomes a script, and no other page frames it.
constexpr const char* content_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

std::string content_type_of(std::string_view path) {
    static const std::map<std::string, std::string> types{
        {".css", "text/css; charset=utf-8"},       {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"}, {".svg", "image/svg+xml"},
        {".txt", "text/plain; charset=utf-8"},     {".wasm", "application/wasm"}};
    const auto found = types.find(std::filesystem::path(path).extension().string());
    return found == types.end() ? "application/octet-stream" : found->second;
}

HttpResponse forbidden(const Status& status) { return {403, status.message + ".\n"}; }

HttpResponse answer_page(const HttpRequest& request) {
    const std::span<const WebPage> pages = inspector_pages();
    if (pages.empty()) {
        return {404, "This program was built without the inspector. `./dev build` includes it.\n"};
    }
    const std::string path = request.path == "/" ? "/index.html" : request.path;
    const auto page = std::ranges::find(pages, path, &WebPage::path);
    if (page == pages.end()) {
        return {404, "There is no such page. The inspector is at /.\n"};
    }
    // The name of each file in that folder has a hash of its bytes.
    const bool is_fixed = path.starts_with("/assets/");
    HttpResponse response{200,
                          std::string(request.accepts_gzip ? page->gzipped : page->bytes),
                          content_type_of(path),
                          {{"Cache-Control", is_fixed ? "max-age=31536000, immutable" : "no-cache"},
                           {"Content-Security-Policy", content_policy},
                           {"Vary", "Accept-Encoding"}}};
    if (request.accepts_gzip) {
        response.headers.emplace_back("Content-Encoding", "gzip");
    }
    return response;
}

/// Null unless the path is that of one of our own methods.
const google::protobuf::MethodDescriptor* find_method(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    if (!path.starts_with("/isostep.v1.") || slash == 0) {
        return nullptr;
    }
    const auto* const service =
        google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
            path.substr(1, slash - 1));
    return service == nullptr ? nullptr : service->FindMethodByName(path.substr(slash + 1));
}

}  // namespace

HttpAnswer Site::answer(const HttpRequest& request, Host* host) const {
    const bool is_monitor = is_probe(request.path) || (has_metrics_ && request.path == "/metrics");
    if (const Status status =
            is_monitor ? visitors_.check_monitor(request) : visitors_.check(request);
        !status.ok()) {
        return forbidden(status);
    }
    if (is_monitor) {
        return answer_monitor(host, request.path);
    }
    if (!request.wants_socket) {
        return answer_page(request);
    }
    return host == nullptr ? HttpResponse{503, "The server is starting.\n"}
                           : answer_call(request, *host);
}

HttpAnswer Site::answer_scraper(const HttpRequest& request, Host* host) const {
    const Status status = scrapers_.check_monitor(request);
    return status.ok() ? answer_monitor(host, request.path) : forbidden(status);
}

HttpAnswer Site::answer_call(const HttpRequest& request, Host& host) const {
    const google::protobuf::MethodDescriptor* const method = find_method(request.path);
    if (method == nullptr) {
        return HttpResponse{404, "The path must name a call, as /isostep.v1.PlayService/Play.\n"};
    }
    const bool plays = request.path == play::method_name;
    CallTerms terms{
        .method = request.path,
        .token = gate_.is_open() ? "" : request.token,
        .takes_many_requests = method->client_streaming(),
        .max_request_bytes = plays ? play::max_request_bytes : host.limits().max_message_bytes,
        .refusal = gate_.screen(request.token, request.path, steady_now())};
    if (!terms.refusal.ok()) {
        ++host.meters().calls;
        ++host.meters().refused_calls;
    }
    return terms;
}

}  // namespace isostep::service
