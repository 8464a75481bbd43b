/* `pratique registration`: the objects that connect a cluster to the webhook, without Helm. */
#include "registration/registration.h"
#include "cli/commands.h"
#include "cli/setup.h"
#include "doc/yaml_write.h"
#include "registration/flow_text.h"

#include "api/names.h"
#include "base/file.h"
#include "doc/json.h"
#include "doc/yaml.h"
#include "policy/set.h"

enum { DEFAULT_PORT = 443 };

static const pq_location nowhere;

static void check_label(const char *flag, const char *value, pq_diag *diag)
{
    if (!pq_is_dns_label(pq_str_of(value)))
        pq_diag_fail(diag, nowhere,
                     "%s %s is not a valid name: write at most %d lower-case letters, digits and "
                     "inner dashes",
                     flag, pq_str_quote(diag->arena, pq_str_of(value)), PQ_DNS_LABEL_LIMIT);
}

static void read_secret(const char *flag, pq_registration *registration, pq_diag *diag)
{
    pq_str namespace, name;
    if (!pq_str_cut(pq_str_of(flag), '/', &namespace, &name) || !pq_is_dns_label(namespace) ||
        !pq_is_dns_subdomain(name)) {
        pq_diag_fail(diag, nowhere,
                     "--ca-secret %s is not NAMESPACE/NAME, such as pratique-system/pratique-ca",
                     pq_str_quote(diag->arena, pq_str_of(flag)));
        return;
    }
    registration->secret_namespace = pq_str_copy(registration->arena, namespace);
    registration->secret_name = name;
}

static void read_bundle(const char *path, pq_registration *registration, pq_diag *diag)
{
    pq_str bytes, *pem = &registration->ca_bundle;
    if (!pq_file_read(registration->arena, path, &bytes, diag) ||
        !pq_file_decode(registration->arena, path, bytes, pem, diag))
        return;
    if (pq_str_find(*pem, PQ_STR("PRIVATE KEY-----")) != PQ_NOT_FOUND)
        pq_diag_fail(diag, (pq_location){path},
                     "holds a private key, which the configuration would publish: give "
                     "--ca-bundle the certificates alone");
    else if (pq_str_find(*pem, PQ_STR("-----BEGIN CERTIFICATE-----")) == PQ_NOT_FOUND)
        pq_diag_fail(diag, (pq_location){path},
                     "holds no PEM certificate: give --ca-bundle the CA that signed the webhook's");
}

static void check_url(const pq_options *options, pq_diag *diag)
{
    pq_str url = pq_str_of(options->url);
    if (!pq_str_glob(PQ_STR("https://*/validate"), url) || strpbrk(options->url, "?#@ "))
        pq_diag_fail(diag, nowhere, "--url %s is not of the form https://HOST:PORT/validate",
                     pq_str_quote(diag->arena, url));
    if (options->port)
        pq_diag_fail(diag, nowhere, "--port is a Service's: with --url, write the port in the URL");
}

static bool read_options(const pq_options *options, pq_registration *registration, pq_diag *diag)
{
    if (options->ca_secret && options->ca_bundle)
        return pq_diag_fail(diag, nowhere,
                            "give --ca-secret or --ca-bundle, not both: with the first, the "
                            "webhook writes the bundle itself");
    if (options->ca_secret)
        read_secret(options->ca_secret, registration, diag);
    if (options->ca_bundle)
        read_bundle(options->ca_bundle, registration, diag);
    if (options->url)
        check_url(options, diag);

    registration->url = options->url;
    registration->port = options->port ? options->port : DEFAULT_PORT;
    registration->name = options->name ? options->name : "pratique";
    registration->namespace =
        options->namespace ? options->namespace : registration->secret_namespace.ptr;
    if (!registration->namespace)
        registration->namespace = "pratique-system";
    check_label("--name", registration->name, diag);
    check_label("--namespace", registration->namespace, diag);
    return diag->errors == 0;
}

static void warn_of_unbound(const pq_policy_set *set, pq_diag *diag)
{
    for (size_t i = 0; i < set->policies.count; i++) {
        const pq_policy *policy = &set->policies.items[i];
        if (policy->format->has_bindings && policy->max_action != PQ_DISABLED &&
            policy->bindings.items[0].implied)
            pq_diag_warn(diag, policy->location, "%s is unbound, so nothing is registered for it",
                         pq_str_quote(diag->arena, policy->name));
    }
}

/* A List of all objects, with the configuration last: it must not act before the rest exists. */
static const pq_value *build(const pq_registration *registration, pq_diag *diag)
{
    pq_arena *arena = registration->arena;
    pq_strs objects = {0};
    pq_strs role_namespaces = pq_registration_add_access(registration, &objects);
    /* With no `data` key, applying this again leaves the stored CA alone. */
    if (registration->secret_name.len > 0)
        PQ_PUSH(arena, objects,
                pq_str_format(arena,
                              "{apiVersion: v1, kind: Secret, type: Opaque,"
                              " metadata: {name: '%.*s', namespace: '%.*s'}}",
                              PQ_FMT(registration->secret_name),
                              PQ_FMT(registration->secret_namespace)));
    pq_registration_add_webhook(registration, &role_namespaces, &objects);

    pq_str text = pq_str_format(arena, "{apiVersion: v1, kind: List, items: %s}",
                                pq_flow_list(arena, &objects));
    pq_values documents = {0};
    return pq_yaml_read(arena, "registration", text, &documents, diag) ? documents.items[0] : NULL;
}

static bool print(const pq_value *list, pq_output output, pq_diag *diag)
{
    if (output == PQ_OUTPUT_JSON) {
        puts(pq_json_text(diag->arena, list).ptr);
        return true;
    }
    return pq_yaml_print(stdout, pq_get(list, "items")) ||
           pq_diag_fail(diag, nowhere, "could not write to standard output");
}

int pq_command_registration(const pq_options *options)
{
    pq_arena *arena = pq_arena_new(0);
    pq_diag diag = {.arena = arena};
    pq_registration registration = {.arena = arena};
    pq_policy_set *set =
        read_options(options, &registration, &diag) ? pq_setup_policies(options, true) : NULL;
    bool printed = false;
    if (set) {
        registration.policies = set;
        warn_of_unbound(set, &diag);
        const pq_value *list = build(&registration, &diag);
        printed = list && print(list, options->output, &diag);
    }
    pq_diag_print(&diag, stderr);
    pq_policy_set_release(set);
    pq_arena_free(arena);
    return printed ? PQ_EXIT_CLEAN : PQ_EXIT_TROUBLE;
}
