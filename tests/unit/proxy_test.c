/* The choice of a proxy follows Go's rules. Nothing here opens a connection. */
#include "support/unit.h"

#include "net/proxy.h"

#include <stdlib.h>

static pq_url url_of(pq_arena *arena, const char *text)
{
    pq_url url;

    assert_true(pq_url_parse(arena, pq_str_of(text), &url));
    return url;
}

static void no_proxy_entries(void **state)
{
    static const struct {
        const char *no_proxy, *url;
        bool bypassed;
    } cases[] = {
        {"", "https://api.example.com", false},
        {"", "https://localhost:6443", true},
        {"", "https://127.8.0.1", true},
        {"", "https://[::1]:6443", true},
        {"", "https://127.example.com", false},
        {"a, * ,b", "https://api.example.com", true},
        {"example.com", "https://example.com", true},
        {" EXAMPLE.com ,", "https://API.example.com", true},
        {"example.com", "https://badexample.com", false},
        {".example.com", "https://example.com", false},
        {".example.com", "https://api.example.com", true},
        {"*.example.com", "https://example.com", false},
        {"*.example.com", "https://a.b.example.com", true},
        {"example.com:443", "https://example.com", true},
        {"example.com:443", "https://example.com:6443", false},
        {"*.example.com:6443", "https://api.example.com:6443", true},
        {":443", "https://example.com", false},
        {"192.0.2.7", "https://192.0.2.7:6443", true},
        {"192.0.2.7:443", "https://192.0.2.7:6443", false},
        {"2.7", "https://192.0.2.7", false},
        {"192.0.2.0/25", "https://192.0.2.127", true},
        {"192.0.2.0/25", "https://192.0.2.128", false},
        {"192.0.2.0/33", "https://192.0.2.0", false},
        {"192.0.2.0/x", "https://198.51.100.1", false},
        {"0.0.0.0/0", "https://example.com", false},
        {"2001:db8::/32", "https://[2001:db8::5]:6443", true},
        {"2001:db8::/32", "https://[2001:db9::5]:6443", false},
        {"2001:db8:0::5", "https://[2001:db8::5]", true},
        {"[2001:db8::5]:6443", "https://[2001:db8::5]:6443", true},
        {"[2001:db8::5]:6443", "https://[2001:db8::5]", false},
    };

    for (size_t i = 0; i < PQ_COUNT(cases); i++) {
        pq_url url = url_of(*state, cases[i].url);
        if (pq_proxy_is_bypassed(*state, pq_str_of(cases[i].no_proxy), &url) != cases[i].bypassed)
            fail_msg("NO_PROXY=%s for %s", cases[i].no_proxy, cases[i].url);
    }
}

static void variables(void **state)
{
    pq_url secure = url_of(*state, "https://example.com");
    pq_url plain = url_of(*state, "http://example.com");

    clearenv();
    setenv("ALL_PROXY", "all", 1);
    assert_text(pq_proxy_from_environment(*state, &secure), "");
    setenv("HTTP_PROXY", "plain", 1);
    assert_text(pq_proxy_from_environment(*state, &secure), "");
    assert_text(pq_proxy_from_environment(*state, &plain), "plain");
    setenv("https_proxy", "lower", 1);
    assert_text(pq_proxy_from_environment(*state, &secure), "lower");
    setenv("HTTPS_PROXY", "upper", 1);
    assert_text(pq_proxy_from_environment(*state, &secure), "upper");
    setenv("no_proxy", "example.com", 1);
    assert_text(pq_proxy_from_environment(*state, &secure), "");
    setenv("NO_PROXY", "example.org", 1);
    assert_text(pq_proxy_from_environment(*state, &secure), "upper");
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(no_proxy_entries), ARENA_TEST(variables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
