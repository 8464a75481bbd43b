/* The forms of name that the API server accepts. */
#pragma once

#include "base/str.h"

#define PQ_DNS_LABEL_LIMIT 63

/* An RFC 1123 label, as a namespace's or a Service's name is: at most 63 lower-case letters, digits
 * and inner dashes. */
bool pq_is_dns_label(pq_str text);

/* Such labels, of any length, joined by dots: at most 253 characters. Most objects' names are. */
bool pq_is_dns_subdomain(pq_str text);
