#include "support/unit.h"

#include "server/listener.h"

#include <netinet/in.h>
#include <unistd.h>

static void an_empty_host_takes_ipv4_clients(void **state)
{
    pq_diag diag = {.arena = *state};
    struct sockaddr_in6 bound = {0}; /* the port is at the same place in both families */
    int listener = pq_listen("--listen", ":0", &diag), client = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(getsockname(listener, (struct sockaddr *)&bound, &(socklen_t){sizeof(bound)}),
                     0);
    struct sockaddr_in loopback = {AF_INET, bound.sin6_port, {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(connect(client, (struct sockaddr *)&loopback, sizeof(loopback)), 0);
    close(client);
    close(listener);
}

static void a_malformed_address_gets_an_example(void **state)
{
    static const char *const addresses[] = {
        "", "8443", "localhost", "a:", "a:x", "a:-1", "a:65536"};

    for (size_t i = 0; i < PQ_COUNT(addresses); i++) {
        pq_diag diag = {.arena = *state};
        assert_int_equal(pq_listen("--listen", addresses[i], &diag), -1);
        assert_holds(diag.diagnostics.items[0].message, "write HOST:PORT");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(an_empty_host_takes_ipv4_clients),
        ARENA_TEST(a_malformed_address_gets_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
