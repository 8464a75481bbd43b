/* Which proxy a request goes through. The rules are Go's, and so kubectl's. libcurl's own differ:
 * it reads ALL_PROXY, and knows neither `*.DOMAIN` nor `HOST:PORT` in NO_PROXY. */
#pragma once

#include "net/url.h"

/* The proxy that HTTPS_PROXY or HTTP_PROXY names for `url`. Empty if there is none, if the host is
 * loopback, or if NO_PROXY covers it. */
pq_str pq_proxy_from_environment(pq_arena *arena, const pq_url *url);

/* Whether `url` goes around the proxy, given the value of NO_PROXY. */
bool pq_proxy_is_bypassed(pq_arena *arena, pq_str no_proxy, const pq_url *url);
