/* URLs, read by the same parser that libcurl uses when it connects. */
#pragma once

#include "base/buf.h"

/* Every text lives in the arena and ends in a NUL. */
typedef struct {
    pq_str text;   /* the whole URL */
    pq_str scheme; /* in lower case */
    pq_str host;   /* in lower case; an IPv6 address keeps its brackets */
    pq_str port;   /* the scheme's default if the URL names none */
} pq_url;

bool pq_url_parse(pq_arena *arena, pq_str text, pq_url *url);

/* The URL with another host name or address. Empty if `host` is neither. */
pq_str pq_url_with_host(pq_arena *arena, const pq_url *url, pq_str host);

/* Whether both have the same scheme, host and port. */
bool pq_url_same_origin(const pq_url *a, const pq_url *b);

/* Adds `text` with percent escapes, as one segment of a path or one value of a query. */
void pq_url_add(pq_buf *out, pq_str text);
