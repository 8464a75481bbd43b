/* Reading kubeconfig files and what credential plugins print. */
#include "support/unit.h"

#include "kube/plugin.h"

#define CONTEXT "current-context: c\ncontexts: [{name: c, context: {cluster: k, user: u}}]\n"
#define EXEC "apiVersion: client.authentication.k8s.io/v1"

typedef struct {
    pq_cluster_settings settings;
    pq_str error;
} outcome;

static outcome read_text(pq_arena *arena, pq_str text, const char *context)
{
    pq_files files = {0};
    pq_diag diag = {.arena = arena};
    outcome result = {0};

    PQ_PUSH(arena, files, (pq_file){"etc/config", text});
    if (!pq_kubeconfig_read(arena, &files, context, &result.settings, &diag))
        result.error = pq_diagnostic_text(arena, &diag.diagnostics.items[0]);
    return result;
}

static outcome read_parts(pq_arena *arena, const char *cluster, const char *user)
{
    return read_text(arena,
                     pq_str_format(arena,
                                   CONTEXT "clusters: [{name: k, cluster: {%s}}]\n"
                                           "users: [{name: u, user: {%s}}]\n",
                                   cluster, user),
                     NULL);
}

static void servers_get_one_form(void **state)
{
    const char *cases[][2] = {
        {"server: 'https://a:6443/'", "https://a:6443"},
        {"server: 'HTTPS://a/k8s/clusters/c-1'", "https://a/k8s/clusters/c-1"},
        {"server: 'a:6443'", "https://a:6443"},
    };
    for (size_t i = 0; i < PQ_COUNT(cases); i++)
        assert_text(read_parts(*state, cases[i][0], "").settings.server, cases[i][1]);
}

static void paths_start_at_the_file(void **state)
{
    pq_cluster_settings settings =
        read_parts(*state, "server: a, certificate-authority: ca.crt", "tokenFile: /token")
            .settings;

    assert_string_equal(settings.authority.file, "etc/ca.crt");
    assert_string_equal(settings.token.file, "/token");
    assert_text(
        read_parts(*state, "server: a", "exec: {" EXEC ", command: bin/x}").settings.plugin.command,
        "etc/bin/x");
    assert_text(
        read_parts(*state, "server: a", "exec: {" EXEC ", command: aws, args: null, env: null}")
            .settings.plugin.command,
        "aws");
}

static void plain_http_gets_no_credentials(void **state)
{
    outcome result = read_parts(*state, "server: 'http://a'", "token: secret");

    assert_text(result.error, "");
    assert_text(result.settings.token.data, "");
}

static void a_token_takes_the_place_of_a_plugin(void **state)
{
    outcome result = read_parts(*state, "server: a", "token: t, exec: {" EXEC ", command: x}");

    assert_text(result.settings.token.data, "t");
    assert_text(result.settings.plugin.command, "");
}

static void impersonation_becomes_headers(void **state)
{
    pq_strs headers =
        read_parts(*state, "server: a", "as: me, as-user-extra: {a.b/c: [d]}").settings.headers;

    assert_int_equal(headers.count, 2);
    assert_text(headers.items[0], "Impersonate-User: me");
    assert_text(headers.items[1], "Impersonate-Extra-a.b%2Fc: d");
}

static void a_file_from_windows_reads_the_same(void **state)
{
    outcome result =
        read_text(*state,
                  PQ_STR("\xEF\xBB\xBF---\r\ncurrent-context: c\r\ncontexts:\r\n- name: c\r\n"
                         "  context: {cluster: k}\r\nclusters:\r\n- name: k\r\n"
                         "  cluster:\r\n    server: a\r\n"),
                  NULL);

    assert_text(result.settings.server, "https://a");
}

static void mistakes_say_where_and_what(void **state)
{
    const char *cases[][3] = {
        {"", "", "server must be a URL"},
        {"server: 'ftp://a'", "", "etc/config:3:"},
        {"server: a, certificate-authority-data: '!'", "", "must be base64"},
        {"server: a, certificate-authority: x, insecure-skip-tls-verify: true", "", "remove one"},
        {"server: a", "client-certificate: x", "go together"},
        {"server: a", "auth-provider: {name: gcp}", "auth-provider is not supported"},
        {"server: a", "username: me, password: x", "password are not supported"},
        {"server: a", "exec: {apiVersion: v1alpha1, command: x}", "apiVersion must be"},
        {"server: a", "exec: {" EXEC "}", "needs a command"},
        {"server: a", "as: \"a\\nb\"", "control characters"},
    };
    for (size_t i = 0; i < PQ_COUNT(cases); i++)
        assert_holds(read_parts(*state, cases[i][0], cases[i][1]).error, cases[i][2]);
    assert_holds(read_text(*state, PQ_STR(""), NULL).error, "is empty");
    assert_holds(read_text(*state, PQ_STR("[1]"), NULL).error, "must be a map");
    assert_holds(read_text(*state, PQ_STR("kind: Config"), NULL).error, "pass --context");
    assert_holds(read_text(*state, PQ_STR("contexts: [{name: staging}]"), "stagign").error,
                 "did you mean \"staging\"?");
}

static pq_plugin_result parse_status(pq_arena *arena, const char *status)
{
    pq_plugin plugin = {.api_version = PQ_STR("v"), .command = PQ_STR("x")};

    return pq_plugin_parse(
        arena, &plugin,
        pq_str_format(arena, "{\"kind\":\"ExecCredential\",\"apiVersion\":\"v\",\"status\":{%s}}",
                      status));
}

static void expiry_is_read_in_any_zone(void **state)
{
    const char *times[] = {"2001-09-09T01:46:40Z", "2001-09-09T01:46:40.123456789Z",
                           "2001-09-09T07:16:40+05:30", "2001-09-08T17:46:40-08:00"};

    for (size_t i = 0; i < PQ_COUNT(times); i++) {
        pq_str status =
            pq_str_format(*state, "\"token\":\"t\",\"expirationTimestamp\":\"%s\"", times[i]);
        assert_int_equal(parse_status(*state, status.ptr).expires, 1000000000);
    }
}

static void an_unusable_credential_is_an_error(void **state)
{
    assert_holds(parse_status(*state, "").error, "neither a token");
    assert_holds(parse_status(*state, "\"token\":\"t\",\"clientKeyData\":\"k\"").error,
                 "with its key");
    assert_holds(parse_status(*state, "\"token\":\"t\",\"expirationTimestamp\":\"soon\"").error,
                 "RFC 3339");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(servers_get_one_form),
        ARENA_TEST(paths_start_at_the_file),
        ARENA_TEST(plain_http_gets_no_credentials),
        ARENA_TEST(a_token_takes_the_place_of_a_plugin),
        ARENA_TEST(impersonation_becomes_headers),
        ARENA_TEST(a_file_from_windows_reads_the_same),
        ARENA_TEST(mistakes_say_where_and_what),
        ARENA_TEST(expiry_is_read_in_any_zone),
        ARENA_TEST(an_unusable_credential_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
