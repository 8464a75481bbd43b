/* Loads a constraint's `match`. Gatekeeper matches kinds and a webhook is registered for resources,
 * so the kinds become resource rules that cover at least them. The engine then compares the kind.
 */
#include "api/kinds.h"
#include "doc/path.h"
#include "policy/load/import.h"

/* The subresources that Gatekeeper's webhook is sent, by the kind of object that they carry. */
static const struct {
    const char *kind_group, *kind, *group, *resource;
} subresources[] = {
    {"", "Pod", "", "pods/ephemeralcontainers"},
    {"", "Pod", "", "pods/resize"},
    {"", "Service", "", "services/status"},
    {"", "Binding", "", "pods/binding"},
    {"policy", "Eviction", "", "pods/eviction"},
    {"autoscaling", "Scale", "", "replicationcontrollers/scale"},
    {"autoscaling", "Scale", "apps", "deployments/scale"},
    {"autoscaling", "Scale", "apps", "replicasets/scale"},
    {"autoscaling", "Scale", "apps", "statefulsets/scale"},
    {"", "PodExecOptions", "", "pods/exec"},
    {"", "PodAttachOptions", "", "pods/attach"},
    {"", "PodPortForwardOptions", "", "pods/portforward"},
    {"", "PodProxyOptions", "", "pods/proxy"},
    {"", "ServiceProxyOptions", "", "services/proxy"},
    {"", "NodeProxyOptions", "", "nodes/proxy"},
};

/* The resource rules so far. Each new one has these operations and this scope. */
typedef struct {
    pq_reader *reader;
    pq_resource_rules *rules;
    unsigned operations;
    pq_scope scope;
} rule_list;

static void add_rule(rule_list *list, pq_str group, pq_str resource, unsigned operations)
{
    pq_arena *arena = list->reader->arena;
    pq_resource_rule rule = {.operations = list->operations & operations, .scope = list->scope};

    if (rule.operations == 0)
        return;
    PQ_PUSH(arena, rule.groups, group);
    PQ_PUSH(arena, rule.versions, PQ_STR("*"));
    PQ_PUSH(arena, rule.resources, resource);
    PQ_PUSH(arena, *list->rules, rule);
}

/* The plural of a custom kind cannot be known without its definition, and a wrong guess would leave
 * the kind unjudged. So such a kind stands for every resource of its group. */
static pq_str resource_of(pq_reader *reader, pq_str group, pq_str kind)
{
    if (pq_str_is(kind, "*"))
        return kind;

    pq_str plural = pq_kind_resource(reader->arena, group, kind);
    if (!pq_str_is(group, "*") && pq_str_find_byte(group, '.') == PQ_NOT_FOUND)
        return plural;
    pq_known_resources known = pq_list_known_resources(reader->diag->arena);
    for (size_t i = 0; i < known.count; i++)
        if (pq_str_equal(known.items[i].resource, plural))
            return plural;
    return PQ_STR("*");
}

static void add_kind(rule_list *list, pq_str group, pq_str kind)
{
    bool has_own_resource = true;

    for (size_t i = 0; i < PQ_COUNT(subresources); i++) {
        pq_str carried = pq_str_of(subresources[i].kind);
        bool connects = pq_str_has_suffix(carried, PQ_STR("Options"));
        if (!pq_str_glob(group, pq_str_of(subresources[i].kind_group)) ||
            !pq_str_glob(kind, carried))
            continue;
        add_rule(list, pq_str_of(subresources[i].group), pq_str_of(subresources[i].resource),
                 connects ? PQ_CONNECT : PQ_CREATE | PQ_UPDATE);
        has_own_resource &= !(connects && pq_str_equal(kind, carried));
    }
    if (has_own_resource && !pq_str_is(kind, "Scale") && !pq_str_is(kind, "Eviction"))
        add_rule(list, group, resource_of(list->reader, group, kind), ~0U);
}

/* An empty list becomes "*". */
static pq_strs read_choices(pq_reader *reader, const pq_value *map, const char *key)
{
    pq_strs names = pq_read_texts(reader, map, key);

    if (names.count == 0)
        PQ_PUSH(reader->arena, names, PQ_STR("*"));
    return names;
}

static void load_kinds(rule_list *list, const pq_value *item, pq_constraint *constraint)
{
    pq_reader *reader = list->reader;

    pq_read_keys(reader, item, PQ_NAMES("apiGroups", "kinds"));
    pq_kind_rule rule = {read_choices(reader, item, "apiGroups"),
                         read_choices(reader, item, "kinds")};
    for (size_t i = 0; i < rule.groups.count; i++)
        for (size_t j = 0; j < rule.kinds.count; j++)
            add_kind(list, rule.groups.items[i], rule.kinds.items[j]);
    PQ_PUSH(reader->arena, constraint->kinds, rule);
}

/* Adds the namespaces that a Config excludes from one of Gatekeeper's processes. */
static void add_exclusions(pq_policy_document *config, const char *process, pq_strs *globs)
{
    pq_reader *reader = &config->reader;
    const pq_value *entries = pq_read_field(reader, pq_get(config->root, "spec"), "match", PQ_LIST);

    for (size_t i = 0; i < pq_count(entries); i++) {
        const pq_value *entry = pq_items(entries)[i];
        pq_read_keys(reader, entry, PQ_NAMES("excludedNamespaces", "processes"));
        pq_strs processes = pq_read_texts(reader, entry, "processes");
        pq_strs excluded = pq_read_texts(reader, entry, "excludedNamespaces");
        for (size_t j = 0; pq_strs_glob(&processes, pq_str_of(process)) && j < excluded.count; j++)
            PQ_PUSH(reader->arena, *globs, excluded.items[j]);
    }
}

void pq_check_gatekeeper_config(pq_policy_document *config)
{
    add_exclusions(config, "", &(pq_strs){0});
}

static void load_exclusions(pq_draft *draft, const pq_strs *own, const char *process,
                            pq_strs *globs)
{
    const pq_policy_documents *parts = &draft->loader->documents[PQ_DOCUMENT_IMPORTED_PART];

    for (size_t i = 0; i < own->count; i++)
        PQ_PUSH(draft->document->reader.arena, *globs, own->items[i]);
    for (size_t i = 0; i < parts->count; i++)
        if (!parts->items[i].has_errors &&
            pq_is_kind(parts->items[i].root, PQ_GATEKEEPER_CONFIG_GROUP, "Config"))
            add_exclusions(&parts->items[i], process, globs);
}

static void note_list(pq_draft *draft, const char *before, const pq_strs *list)
{
    pq_buf text = {.arena = draft->loader->diag.arena};

    for (size_t i = 0; i < list->count; i++)
        pq_buf_format(&text, "%s%.*s", i ? ", " : "", PQ_FMT(list->items[i]));
    if (list->count)
        pq_add_match_note(draft, "%s %s", before, pq_buf_text(&text).ptr);
}

static void add_notes(pq_draft *draft, const pq_constraint *constraint)
{
    pq_strs kinds = {0};

    for (size_t i = 0; i < constraint->kinds.count; i++)
        for (size_t j = 0; j < constraint->kinds.items[i].kinds.count; j++)
            PQ_PUSH(draft->loader->diag.arena, kinds, constraint->kinds.items[i].kinds.items[j]);
    note_list(draft, "if the kind is one of", &kinds);
    note_list(draft, "if the namespace is one of", &constraint->namespaces);
    note_list(draft, "if the namespace is none of", &constraint->admission.excluded_namespaces);
    if (constraint->name.len)
        pq_add_match_note(draft, "if the name is %s", constraint->name.ptr);
}

void pq_load_constraint_match(pq_draft *draft, const pq_value *match, unsigned operations,
                              pq_constraint *constraint)
{
    pq_reader *reader = &draft->document->reader;
    pq_match *common = &draft->policy.match;
    rule_list list = {reader, &common->include, operations};

    pq_read_keys(reader, match,
                 PQ_NAMES("kinds", "scope", "namespaces", "excludedNamespaces", "labelSelector",
                          "namespaceSelector", "name", "source"));
    if (pq_is_text(pq_get(match, "source"), "Generated"))
        pq_read_fail(reader, pq_get(match, "source"),
                     "source: Generated is not supported, as workloads are not expanded into their "
                     "Pods; remove it to judge the Pods themselves");
    else
        pq_read_choice(reader, match, "source", PQ_NAMES("All", "Original"), 0);
    if (!pq_is_text(pq_get(match, "scope"), ""))
        list.scope = pq_read_choice(reader, match, "scope", PQ_NAMES("*", "Cluster", "Namespaced"),
                                    PQ_ANY_SCOPE);

    const pq_value *kinds = pq_read_field(reader, match, "kinds", PQ_LIST);
    for (size_t i = 0; i < pq_count(kinds); i++)
        load_kinds(&list, pq_items(kinds)[i], constraint);
    if (pq_count(kinds) == 0)
        load_kinds(&list, &pq_empty_map, constraint);
    if (common->include.count == 0)
        pq_read_fail(reader, kinds,
                     "these kinds never come with the template's operations; list the right ones, "
                     "such as CONNECT, under operations in its target");

    pq_strs excluded = pq_read_texts(reader, match, "excludedNamespaces");
    load_exclusions(draft, &excluded, "webhook", &constraint->admission.excluded_namespaces);
    load_exclusions(draft, &excluded, "audit", &constraint->audit.excluded_namespaces);
    constraint->namespaces = pq_read_texts(reader, match, "namespaces");
    constraint->name = pq_read_text(reader, match, "name");
    common->objects = pq_load_selector(reader, match, "labelSelector");
    common->namespaces = pq_load_selector(reader, match, "namespaceSelector");
    add_notes(draft, constraint);
}
