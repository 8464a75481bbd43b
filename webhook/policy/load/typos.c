/* Warns of misspelt groups and resources in a rule. No custom resource can have a group without a
 * dot, so those groups are known in full. Of others, only a near miss is reported. */
#include "api/kinds.h"
#include "base/thread.h"
#include "doc/members.h"
#include "doc/path.h"
#include "policy/load/loader.h"

static pq_known_resources known;

static void list_known(void)
{
    /* It lasts as long as the process. Without `volatile` the compiler drops the pointer, and the
     * arena looks like a leak. */
    static pq_arena *volatile arena;

    arena = pq_arena_new(0);
    known = pq_list_known_resources(arena);
}

static pq_values strings_of(pq_arena *arena, const pq_value *node)
{
    pq_values strings = {0};

    if (pq_is(node, PQ_STRING))
        PQ_PUSH(arena, strings, node);
    for (size_t i = 0; i < pq_list_length(node); i++)
        if (pq_items(node)[i]->type == PQ_STRING)
            PQ_PUSH(arena, strings, pq_items(node)[i]);
    return strings;
}

static bool has_dot(pq_str group)
{
    return pq_str_find_byte(group, '.') != PQ_NOT_FOUND;
}

static bool is_known_group(pq_str group)
{
    for (size_t i = 0; i < known.count; i++)
        if (pq_str_equal(known.items[i].group, group))
            return true;
    return false;
}

static bool lists_group(const pq_values *groups, pq_str group)
{
    for (size_t i = 0; i < groups->count; i++)
        if (pq_is_text(groups->items[i], "*") || pq_str_equal(groups->items[i]->string, group))
            return true;
    return false;
}

static pq_strs groups_with(pq_arena *arena, pq_str resource)
{
    pq_strs groups = {0};

    for (size_t i = 0; i < known.count; i++)
        if (pq_str_equal(known.items[i].resource, resource))
            PQ_PUSH(arena, groups, known.items[i].group);
    return groups;
}

static pq_str without_subresource(const pq_value *written)
{
    return pq_str_slice(written->string, 0, pq_str_find_byte(written->string, '/'));
}

static bool warn(pq_reader *reader, const pq_value *node, const char *remedy, pq_str name)
{
    pq_arena *scratch = reader->diag->arena;

    pq_diag_warn(reader->diag, pq_location_of(reader->file, node), "%s matches nothing; %s%s%s",
                 pq_str_quote(scratch, node->string), remedy,
                 name.ptr ? pq_str_quote(scratch, name) : "", name.ptr ? "?" : "");
    return true;
}

/* Whether two names differ in one place only: by one byte, or in a plural's ending. */
static bool is_near_miss(pq_str a, pq_str b)
{
    size_t shorter = a.len < b.len ? a.len : b.len, longer = a.len + b.len - shorter;
    size_t front = 0, back = 0;

    while (front < shorter && a.ptr[front] == b.ptr[front])
        front++;
    while (front + back < shorter && a.ptr[a.len - 1 - back] == b.ptr[b.len - 1 - back])
        back++;
    return longer - front - back <= (back > 1 ? 1 : 3 - back);
}

static bool warn_of_group(pq_reader *reader, const pq_value *node, const pq_values *resources)
{
    pq_str group = node->string;

    if (pq_str_is(group, "v1") || pq_str_is(group, "core") ||
        pq_str_find_byte(group, '/') != PQ_NOT_FOUND)
        return warn(reader, node, "a group has no version, and the core group is \"\"",
                    (pq_str){0});
    if (pq_str_is(group, "*") || is_known_group(group))
        return false;
    for (size_t i = 0; i < resources->count; i++) {
        pq_strs homes = groups_with(reader->diag->arena, without_subresource(resources->items[i]));
        for (size_t j = 0; j < homes.count; j++)
            if (!has_dot(group) || (has_dot(homes.items[j]) && is_near_miss(group, homes.items[j])))
                return warn(reader, node, "did you mean ", homes.items[j]);
    }
    return !has_dot(group) &&
           warn(reader, node, "Kubernetes has no such group, and a custom one has a dot",
                (pq_str){0});
}

static void warn_of_subresource(pq_reader *reader, const pq_value *node)
{
    static const char *const subresources[] = {
        "*",   "status", "scale",  "exec",    "attach",   "portforward", "proxy",
        "log", "token",  "resize", "binding", "eviction", "finalize",    "ephemeralcontainers",
    };
    pq_str names[PQ_COUNT(subresources)], resource, subresource;

    if (!pq_str_cut(node->string, '/', &resource, &subresource))
        return;
    for (size_t i = 0; i < PQ_COUNT(subresources); i++)
        names[i] = pq_str_of(subresources[i]);
    pq_str nearest = pq_str_nearest(subresource, names, PQ_COUNT(names));
    if (nearest.len && !pq_str_equal(nearest, subresource))
        warn(reader, node, "did you mean the subresource ", nearest);
    else if (pq_str_is(subresource, "scale") &&
             (pq_str_is(resource, "daemonsets") || pq_str_is(resource, "jobs") ||
              pq_str_is(resource, "cronjobs")))
        warn(reader, node, "this resource has no scale", (pq_str){0});
}

static void warn_of_resource(pq_reader *reader, const pq_value *node, const pq_values *groups)
{
    pq_arena *scratch = reader->diag->arena;
    pq_str resource = without_subresource(node);
    pq_strs candidates = {0};
    bool knows_all = groups->count > 0, is_kubernetes_own = knows_all;

    if (!pq_str_equal(node->string, pq_str_lower(scratch, node->string))) {
        warn(reader, node, "a resource is a lower-case plural, like deployments", (pq_str){0});
        return;
    }
    for (size_t i = 0; i < groups->count; i++) {
        pq_str group = groups->items[i]->string;
        knows_all &= !has_dot(group) && !pq_str_is(group, "*");
        is_kubernetes_own &= is_known_group(group) &&
                             (!has_dot(group) || pq_str_has_suffix(group, PQ_STR(".k8s.io")));
    }
    for (size_t i = 0; i < known.count; i++)
        if (lists_group(groups, known.items[i].group))
            PQ_PUSH(scratch, candidates, known.items[i].resource);
    if (pq_str_is(resource, "*") || pq_strs_contain(&candidates, resource)) {
        if (knows_all)
            warn_of_subresource(reader, node);
        return;
    }

    pq_strs homes = groups_with(scratch, resource);
    pq_str nearest = pq_str_nearest(resource, candidates.items, candidates.count);
    if (homes.count && (knows_all || (is_kubernetes_own && !has_dot(homes.items[0]))))
        warn(reader, node, "did you mean the group ", homes.items[0]);
    else if (nearest.len && (knows_all || (!homes.count && is_near_miss(resource, nearest))))
        warn(reader, node, "did you mean ", nearest);
    else if (groups->count == 1 && pq_str_has_suffix(groups->items[0]->string, PQ_STR(".k8s.io")) &&
             !pq_str_has_suffix(resource, PQ_STR("s")))
        warn(reader, node, "a resource is a plural, like deployments", (pq_str){0});
    else if (knows_all)
        warn(reader, node, "its group has no such resource", (pq_str){0});
}

void pq_warn_of_typos(pq_reader *reader, const pq_value *groups, const pq_value *resources)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pq_values group_names = strings_of(reader->diag->arena, groups);
    pq_values resource_names = strings_of(reader->diag->arena, resources);
    bool has_bad_group = false;

    pthread_once(&once, list_known);
    for (size_t i = 0; i < group_names.count; i++)
        has_bad_group |= warn_of_group(reader, group_names.items[i], &resource_names);
    if (has_bad_group)
        group_names.count = 0;
    for (size_t i = 0; i < resource_names.count; i++)
        warn_of_resource(reader, resource_names.items[i], &group_names);
}
