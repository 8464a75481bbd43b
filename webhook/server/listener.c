#include "server/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <unistd.h>

/* An upload that waits for memory fills its socket's buffer, which counts against the pod's memory
 * limit too. The kernel would let each grow to megabytes. It doubles this figure. */
#define RECEIVE_BUFFER_SIZE (96 * 1024)

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= 5 && !text[digits] && strtol(text, NULL, 10) <= UINT16_MAX;
}

static bool split_address(pq_arena *arena, const char *address, const char **host,
                          const char **port)
{
    const char *colon = strrchr(address, ':');
    if (!colon || !is_port(colon + 1))
        return false;

    pq_str name = {address, (size_t)(colon - address)};
    if (pq_str_has_prefix(name, PQ_STR("[")) && pq_str_has_suffix(name, PQ_STR("]")))
        name = pq_str_slice(name, 1, name.len - 1);
    *host = name.len ? pq_str_copy(arena, name).ptr : NULL;
    *port = colon + 1;
    return true;
}

static int listen_at(const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;

    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BUFFER_SIZE}, sizeof(int));
    if (address->ai_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;

    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

/* Tries `preferred` first. IPv6 may be switched off, so the other family is tried too. */
static int listen_at_any(const struct addrinfo *addresses, int preferred)
{
    for (int round = 0; round < 2; round++) {
        for (const struct addrinfo *each = addresses; each; each = each->ai_next) {
            if ((each->ai_family == preferred) != (round == 0))
                continue;
            int fd = listen_at(each);
            if (fd >= 0 || errno == EADDRINUSE)
                return fd;
        }
    }
    return -1;
}

int pq_listen(const char *flag, const char *address, pq_diag *diag)
{
    const struct addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    const char *host, *port, *quoted = pq_str_quote(diag->arena, pq_str_of(address));
    struct addrinfo *addresses;

    if (!split_address(diag->arena, address, &host, &port)) {
        pq_diag_fail(diag, (pq_location){0}, "%s %s: write HOST:PORT, such as 127.0.0.1:8443", flag,
                     quoted);
        return -1;
    }
    int error = getaddrinfo(host, port, &hints, &addresses);
    if (error) {
        pq_diag_fail(diag, (pq_location){0}, "%s %s: %s", flag, quoted, gai_strerror(error));
        return -1;
    }
    /* The IPv6 wildcard takes both families. */
    int fd = listen_at_any(addresses, host ? AF_INET : AF_INET6);
    if (fd < 0)
        pq_diag_fail(diag, (pq_location){0}, "%s %s: cannot listen: %s", flag, quoted,
                     strerror(errno));
    freeaddrinfo(addresses);
    return fd;
}
