// What each path of the web port is. docs/web.md lists them.
#pragma once

#include "isostep/access/gate.hpp"
#include "isostep/host/host.hpp"
#include "web/visitors.hpp"

namespace isostep::service {

class Site {
public:
    Site(const ServerOptions& options, Gate& gate)
        : visitors_(options, options.http),
          scrapers_(options, options.metrics),
          gate_(gate),
          has_metrics_(options.metrics.empty()) {}

    /// `host` is null while the server is starting.
    HttpAnswer answer(const HttpRequest& request, Host* host) const;
    /// The same for the port of the metrics.
    HttpAnswer answer_scraper(const HttpRequest& request, Host* host) const;

private:
    HttpAnswer answer_call(const HttpRequest& request, Host& host) const;

    Visitors visitors_;
    Visitors scrapers_;
    Gate& gate_;
    bool has_metrics_;
};

}  // namespace isostep::service
