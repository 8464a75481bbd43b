#include "net/proxy.h"

#include "base/parse.h"

#include <arpa/inet.h>
#include <stdlib.h>

typedef struct {
    size_t size; /* 4 or 16 bytes; 0 if the text was no address */
    unsigned char bytes[16];
} address;

static pq_str without_brackets(pq_str host)
{
    bool bracketed = pq_str_has_prefix(host, PQ_STR("[")) && pq_str_has_suffix(host, PQ_STR("]"));
    return bracketed ? pq_str_slice(host, 1, host.len - 1) : host;
}

static address parse_address(pq_arena *arena, pq_str text)
{
    static const unsigned char ipv4_in_ipv6[12] = {[10] = 0xff, 0xff};
    const char *terminated = pq_str_copy(arena, text).ptr;
    address parsed = {0};

    if (inet_pton(AF_INET, terminated, parsed.bytes) == 1)
        parsed.size = 4;
    else if (inet_pton(AF_INET6, terminated, parsed.bytes) == 1)
        parsed.size = 16;
    if (parsed.size == 16 && memcmp(parsed.bytes, ipv4_in_ipv6, sizeof ipv4_in_ipv6) == 0) {
        memmove(parsed.bytes, parsed.bytes + sizeof ipv4_in_ipv6, 4);
        parsed.size = 4;
    }
    return parsed;
}

static bool share_prefix(const address *a, const address *b, size_t bits)
{
    if (!a->size || a->size != b->size || bits > 8 * a->size)
        return false;
    for (size_t bit = 0; bit < bits; bit++)
        if ((a->bytes[bit / 8] ^ b->bytes[bit / 8]) & (0x80 >> bit % 8))
            return false;
    return true;
}

/* Whether the entry is a range such as 10.0.0.0/8 that holds the address. */
static bool range_covers(pq_arena *arena, pq_str entry, const address *target)
{
    pq_str base, bits;
    uint64_t length;

    if (!pq_str_cut(entry, '/', &base, &bits) || !pq_parse_uint(bits, &length))
        return false;
    address network = parse_address(arena, base);
    return share_prefix(&network, target, length);
}

/* `example.com` covers itself and its subdomains; `.example.com` and `*.example.com` cover only
 * the subdomains. */
static bool domain_covers(pq_str domain, pq_str host)
{
    if (pq_str_has_prefix(domain, PQ_STR("*.")))
        domain = pq_str_slice(domain, 1, domain.len);
    return domain.len && pq_str_has_suffix(host, domain) &&
           (domain.ptr[0] == '.' || host.len == domain.len ||
            host.ptr[host.len - domain.len - 1] == '.');
}

static bool entry_covers(pq_arena *arena, pq_str entry, const pq_url *url, const address *target)
{
    size_t colon = pq_str_find_last_byte(entry, ':');

    if (pq_str_is(entry, "*") || range_covers(arena, entry, target))
        return true;
    if (colon != PQ_NOT_FOUND && !parse_address(arena, entry).size) {
        pq_str port = pq_str_slice(entry, colon + 1, entry.len);
        if (port.len && !pq_str_equal(port, url->port))
            return false;
        entry = without_brackets(pq_str_slice(entry, 0, colon));
    }
    address named = parse_address(arena, entry);
    if (named.size || target->size)
        return share_prefix(&named, target, 8 * named.size);
    return domain_covers(entry, url->host);
}

bool pq_proxy_is_bypassed(pq_arena *arena, pq_str no_proxy, const pq_url *url)
{
    address target = parse_address(arena, without_brackets(url->host));

    if (pq_str_is(url->host, "localhost"))
        return true;
    pq_str rest =
        pq_str_lower(arena, pq_str_format(arena, "127.0.0.0/8,::1,%.*s", PQ_FMT(no_proxy)));
    for (bool more = true; more;) {
        pq_str entry;
        more = pq_str_cut(rest, ',', &entry, &rest);
        if (entry_covers(arena, pq_str_trim(entry), url, &target))
            return true;
    }
    return false;
}

static pq_str first_variable(const char *upper, const char *lower)
{
    pq_str value = pq_str_of(getenv(upper));
    return value.len ? value : pq_str_of(getenv(lower));
}

pq_str pq_proxy_from_environment(pq_arena *arena, const pq_url *url)
{
    pq_str proxy = pq_str_is(url->scheme, "https") ? first_variable("HTTPS_PROXY", "https_proxy")
                                                   : first_variable("HTTP_PROXY", "http_proxy");

    if (!proxy.len || pq_proxy_is_bypassed(arena, first_variable("NO_PROXY", "no_proxy"), url))
        return PQ_STR("");
    return proxy;
}
