/* IP addresses and CIDR ranges. Zones, and IPv4 addresses mapped into IPv6, are refused. */
#include "cel/lib/libraries.h"
#include "cel/lib/text.h"

#include <arpa/inet.h>

#define PARSE_COST 10

/* An address is a range whose prefix is all of it. */
typedef struct {
    uint8_t bytes[16];
    unsigned size; /* 4 or 16 */
    unsigned prefix;
} network;

static bool networks_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(network)) == 0;
}

static void write_ip(pq_buf *out, const void *data)
{
    const network *ip = data;
    char text[INET6_ADDRSTRLEN];
    inet_ntop(ip->size == 4 ? AF_INET : AF_INET6, ip->bytes, text, sizeof(text));
    /* libc writes ::102:304 as ::1.2.3.4. */
    if (ip->size == 16 && strchr(text, '.'))
        pq_buf_format(out, "::%x:%x", ip->bytes[12] << 8 | ip->bytes[13],
                      ip->bytes[14] << 8 | ip->bytes[15]);
    else
        pq_buf_add_text(out, text);
}

static void write_cidr(pq_buf *out, const void *data)
{
    write_ip(out, data);
    pq_buf_format(out, "/%u", ((const network *)data)->prefix);
}

static const pq_opaque_type ip_type = {"net.IP", networks_equal, write_ip};
static const pq_opaque_type cidr_type = {"net.CIDR", networks_equal, write_cidr};

static network masked(network range)
{
    for (unsigned bit = range.prefix; bit < 8 * range.size; bit++)
        range.bytes[bit / 8] &= (uint8_t) ~(0x80 >> bit % 8);
    return range;
}

static bool covers(const network *range, const network *other)
{
    if (range->size != other->size || range->prefix > other->prefix)
        return false;
    network outer = masked(*range), inner = *other;
    inner.prefix = range->prefix;
    inner = masked(inner);
    return networks_equal(&outer, &inner);
}

static bool parse_ip(pq_str text, network *ip)
{
    static const network mapped = {{[10] = 0xFF, 0xFF}, 16, 96};
    char terminated[INET6_ADDRSTRLEN] = {0};
    if (text.len == 0 || text.len >= sizeof(terminated) || memchr(text.ptr, '\0', text.len))
        return false;
    memcpy(terminated, text.ptr, text.len);
    *ip = (network){.size = strchr(terminated, ':') ? 16 : 4};
    ip->prefix = 8 * ip->size;
    return inet_pton(ip->size == 4 ? AF_INET : AF_INET6, terminated, ip->bytes) == 1 &&
           !covers(&mapped, ip);
}

static bool parse_cidr(pq_str text, network *range)
{
    pq_str address, digits;
    uint64_t prefix = 0;
    if (text.len > 64 || !pq_str_cut(text, '/', &address, &digits) || !parse_ip(address, range) ||
        !pq_parse_uint(digits, &prefix) || prefix > range->prefix)
        return false;
    range->prefix = (unsigned)prefix;
    return digits.len == 1 || digits.ptr[0] != '0';
}

static const pq_value *wrap(cel_run *run, const pq_opaque_type *type, network value)
{
    network *copy = PQ_NEW(run->arena, network);
    *copy = value;
    return cel_opaque(run, type, copy);
}

static const network *network_of(const pq_value *value)
{
    return value->opaque.data;
}

/* A value of that type, from itself or from its text; or an error. */
static const pq_value *convert(cel_run *run, const pq_value *value, const pq_opaque_type *type)
{
    const char *what = type == &ip_type ? "an IP address" : "a CIDR range";
    network parsed;
    if (value->type != PQ_STRING)
        return cel_data_of(value, type) ? value : cel_wrong_type(run, value, what);
    cel_charge(run, PARSE_COST);
    if (!(type == &ip_type ? parse_ip : parse_cidr)(value->string, &parsed))
        return cel_fail(run, "%s is not %s", pq_str_quote(run->arena, value->string), what);
    return wrap(run, type, parsed);
}

static const pq_value *to_ip(cel_run *run, const pq_value *const args[])
{
    return convert(run, args[0], &ip_type);
}

static const pq_value *to_cidr(cel_run *run, const pq_value *const args[])
{
    return convert(run, args[0], &cidr_type);
}

static const pq_value *is_ip(cel_run *run, const pq_value *const args[])
{
    cel_charge(run, PARSE_COST);
    return pq_bool(parse_ip(args[0]->string, &(network){0}));
}

static const pq_value *is_cidr(cel_run *run, const pq_value *const args[])
{
    cel_charge(run, PARSE_COST);
    return pq_bool(parse_cidr(args[0]->string, &(network){0}));
}

static const pq_value *to_string(cel_run *run, const pq_value *const args[])
{
    pq_buf out = {.arena = run->arena};
    cel_charge(run, 4 * (size_t)PARSE_COST);
    args[0]->opaque.type->write(&out, args[0]->opaque.data);
    return cel_string(run, pq_buf_text(&out));
}

static const pq_value *is_canonical(cel_run *run, const pq_value *const args[])
{
    const pq_value *ip = convert(run, args[0], &ip_type);
    if (ip->type == PQ_ERROR)
        return ip;
    return pq_bool(pq_str_equal(to_string(run, &ip)->string, args[0]->string));
}

static const pq_value *family(cel_run *run, const pq_value *const args[])
{
    return cel_int(run, network_of(args[0])->size == 4 ? 4 : 6);
}

/* Each kind of address is one range per family. */
static const network unspecified[] = {{{0}, 4, 32}, {{0}, 16, 128}};
static const network loopback[] = {{{127}, 4, 8}, {{[15] = 1}, 16, 128}};
static const network link_local[] = {{{169, 254}, 4, 16}, {{0xFE, 0x80}, 16, 10}};
static const network multicast[] = {{{224}, 4, 4}, {{0xFF}, 16, 8}};

static bool is_in(cel_run *run, const network ranges[2], const pq_value *ip)
{
    cel_charge(run, PARSE_COST);
    return covers(&ranges[network_of(ip)->size == 16], network_of(ip));
}

static const pq_value *is_unspecified(cel_run *run, const pq_value *const args[])
{
    return pq_bool(is_in(run, unspecified, args[0]));
}

static const pq_value *is_loopback(cel_run *run, const pq_value *const args[])
{
    return pq_bool(is_in(run, loopback, args[0]));
}

static const pq_value *is_link_local_unicast(cel_run *run, const pq_value *const args[])
{
    return pq_bool(is_in(run, link_local, args[0]));
}

static const pq_value *is_link_local_multicast(cel_run *run, const pq_value *const args[])
{
    static const network ipv4 = {{224, 0, 0}, 4, 24};
    const network *ip = network_of(args[0]);
    if (ip->size == 4)
        return pq_bool(covers(&ipv4, ip));
    return pq_bool(is_in(run, multicast, args[0]) && (ip->bytes[1] & 0x0F) == 2);
}

static const pq_value *is_global_unicast(cel_run *run, const pq_value *const args[])
{
    static const network broadcast = {{255, 255, 255, 255}, 4, 32};
    const pq_value *ip = args[0];
    return pq_bool(!is_in(run, unspecified, ip) && !is_in(run, loopback, ip) &&
                   !is_in(run, link_local, ip) && !is_in(run, multicast, ip) &&
                   !covers(&broadcast, network_of(ip)));
}

static const pq_value *contains(cel_run *run, const pq_value *range, const pq_value *other)
{
    cel_charge(run, PARSE_COST);
    return other->type == PQ_ERROR ? other : pq_bool(covers(network_of(range), network_of(other)));
}

static const pq_value *contains_ip(cel_run *run, const pq_value *const args[])
{
    return contains(run, args[0], convert(run, args[1], &ip_type));
}

static const pq_value *contains_cidr(cel_run *run, const pq_value *const args[])
{
    return contains(run, args[0], convert(run, args[1], &cidr_type));
}

static const pq_value *address_of(cel_run *run, const pq_value *const args[])
{
    network ip = *network_of(args[0]);
    ip.prefix = 8 * ip.size;
    return wrap(run, &ip_type, ip);
}

static const pq_value *mask(cel_run *run, const pq_value *const args[])
{
    return wrap(run, &cidr_type, masked(*network_of(args[0])));
}

static const pq_value *prefix_length(cel_run *run, const pq_value *const args[])
{
    return cel_int(run, network_of(args[0])->prefix);
}

#define TEXT_OR_VALUE (CEL_STRING | CEL_OPAQUE)

const cel_overload cel_network_library[] = {
    {"isIP", CEL_GLOBAL, {CEL_STRING}, CEL_BOOL, is_ip},
    {"ip", CEL_GLOBAL, {CEL_STRING}, CEL_OPAQUE, to_ip},
    {"ip.isCanonical", CEL_GLOBAL, {CEL_STRING}, CEL_BOOL, is_canonical},
    {"string", CEL_GLOBAL, {CEL_OPAQUE}, CEL_STRING, to_string, &ip_type},
    {"family", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, family, &ip_type},
    {"isUnspecified", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_unspecified, &ip_type},
    {"isLoopback", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_loopback, &ip_type},
    {"isLinkLocalUnicast", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_link_local_unicast, &ip_type},
    {"isLinkLocalMulticast", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_link_local_multicast, &ip_type},
    {"isGlobalUnicast", CEL_METHOD, {CEL_OPAQUE}, CEL_BOOL, is_global_unicast, &ip_type},
    {"isCIDR", CEL_GLOBAL, {CEL_STRING}, CEL_BOOL, is_cidr},
    {"cidr", CEL_GLOBAL, {CEL_STRING}, CEL_OPAQUE, to_cidr},
    {"string", CEL_GLOBAL, {CEL_OPAQUE}, CEL_STRING, to_string, &cidr_type},
    {"containsIP", CEL_METHOD, {CEL_OPAQUE, TEXT_OR_VALUE}, CEL_BOOL, contains_ip, &cidr_type},
    {"containsCIDR", CEL_METHOD, {CEL_OPAQUE, TEXT_OR_VALUE}, CEL_BOOL, contains_cidr, &cidr_type},
    {"ip", CEL_METHOD, {CEL_OPAQUE}, CEL_OPAQUE, address_of, &cidr_type},
    {"masked", CEL_METHOD, {CEL_OPAQUE}, CEL_OPAQUE, mask, &cidr_type},
    {"prefixLength", CEL_METHOD, {CEL_OPAQUE}, CEL_INT, prefix_length, &cidr_type},
    {0},
};
