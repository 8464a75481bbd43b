#include "api/names.h"

#include "base/parse.h"

#define SUBDOMAIN_LIMIT 253

static bool is_label_of_any_length(pq_str text)
{
    return text.len > 0 && pq_str_only(text, "abcdefghijklmnopqrstuvwxyz-" PQ_DIGITS) &&
           text.ptr[0] != '-' && text.ptr[text.len - 1] != '-';
}

bool pq_is_dns_label(pq_str text)
{
    return text.len <= PQ_DNS_LABEL_LIMIT && is_label_of_any_length(text);
}

bool pq_is_dns_subdomain(pq_str text)
{
    pq_str label, rest = text;

    while (pq_str_cut(rest, '.', &label, &rest))
        if (!is_label_of_any_length(label))
            return false;
    return text.len <= SUBDOMAIN_LIMIT && is_label_of_any_length(label);
}
