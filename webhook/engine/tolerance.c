/* When a denial only warns: the fault is not the writer's, or it is not certain. */
#include "engine/match.h"
#include "engine/run.h"

static void downgrade(pq_run *run, pq_violation *violation, const char *because)
{
    pq_finding *finding = &violation->finding;
    pq_buf message = {.arena = run->decision->arena};

    if (finding->action != PQ_DENY)
        return;
    pq_buf_add(&message, finding->message);
    pq_buf_format(&message, " (only a warning: %s)", because);
    finding->message = pq_buf_text(&message);
    finding->action = PQ_WARN;
    finding->is_tolerated = because != run->uncertainty.ptr;
}

static void downgrade_all(pq_run *run, size_t first, const char *because)
{
    for (size_t i = first; i < run->violations.count; i++)
        downgrade(run, &run->violations.items[i], because);
}

void pq_downgrade_uncertain(pq_run *run, size_t first)
{
    if (run->uncertainty.len)
        downgrade_all(run, first, run->uncertainty.ptr);
}

static bool has_denial(const pq_run *run)
{
    for (size_t i = 0; i < run->violations.count; i++)
        if (run->violations.items[i].finding.action == PQ_DENY)
            return true;
    return false;
}

static pq_str key_of(pq_arena *arena, const pq_violation *violation)
{
    return pq_str_format(arena, "%s %.*s", violation->finding.rule_name.ptr,
                         PQ_FMT(violation->identity));
}

/* The keys of a run's denials, and how many have each. */
typedef struct {
    const pq_value *positions; /* by key, into `counts` */
    size_t *counts;
} tally;

static tally tally_denials(const pq_run *run)
{
    pq_arena *arena = run->decision->arena;
    PQ_VECTOR(pq_entry) keys = {0};

    for (size_t i = 0; i < run->violations.count; i++) {
        const pq_violation *violation = &run->violations.items[i];
        pq_entry key = {pq_string(arena, key_of(arena, violation)),
                        pq_int(arena, (int64_t)keys.count)};
        if (violation->finding.action == PQ_DENY)
            PQ_PUSH(arena, keys, key);
    }
    tally denials = {pq_map(arena, keys.items, keys.count),
                     PQ_NEW_ARRAY(arena, size_t, keys.count)};
    for (size_t i = 0; i < keys.count; i++)
        denials.counts[pq_map_find(denials.positions, keys.items[i].key)->integer]++;
    return denials;
}

static size_t count_in(tally denials, pq_str key)
{
    const pq_value *position = pq_map_get(denials.positions, key);
    return position ? denials.counts[position->integer] : 0;
}

static tally tally_variant(const pq_run *run, const pq_request *variant)
{
    pq_run other = pq_run_new(run->decision, run->policy, variant);

    other.identities_only = true;
    pq_run_rules(&other);
    return tally_denials(&other);
}

/* Violations that nothing tells apart, such as two absent fields, are old while they do not grow
 * in number. */
static void downgrade_old_findings(pq_run *run)
{
    pq_request unchanged = *run->request;
    unchanged.object = unchanged.old_object;
    tally before = tally_variant(run, &unchanged), now = tally_denials(run);

    for (size_t i = 0; i < run->violations.count; i++) {
        pq_violation *violation = &run->violations.items[i];
        pq_str key = key_of(run->decision->arena, violation);
        if (count_in(before, key) >= (violation->is_distinct ? 1 : count_in(now, key)))
            downgrade(run, violation, "the stored object has this fault too");
    }
}

static void downgrade_for_trusted_writers(pq_run *run)
{
    pq_request by_trusted = *run->request;
    by_trusted.user = run->policy->trusted_users.items[0];
    tally remaining = tally_variant(run, &by_trusted);

    for (size_t i = 0; i < run->violations.count; i++) {
        pq_violation *violation = &run->violations.items[i];
        if (count_in(remaining, key_of(run->decision->arena, violation)) == 0)
            downgrade(run, violation,
                      "a trusted writer would be spared, and the writer is not known");
    }
}

/* Whether a controller made the object from an owner that the policy judges in its turn. */
static bool has_judged_owner(const pq_run *run)
{
    const pq_value *owners = pq_dig(run->request->object, "metadata.ownerReferences");

    for (size_t i = 0; pq_items(owners) && i < pq_count(owners); i++) {
        const pq_value *owner = pq_items(owners)[i];
        pq_str kind = pq_text(pq_get(owner, "kind")), group, version;
        if (!pq_is_true(pq_get(owner, "controller")))
            continue;
        pq_split_api_version(pq_text(pq_get(owner, "apiVersion")), &group, &version);
        return run->policy->tolerates_any_owner ||
               pq_match_judges_kind(&run->policy->match, group, kind);
    }
    return false;
}

static bool is_tolerant(const pq_run *run)
{
    return run->decision->context->now < run->policy->tolerance_ends;
}

static void spare_possible_writers(pq_run *run)
{
    if (is_tolerant(run) && has_judged_owner(run))
        downgrade_all(run, 0, "its controller may create it; fix the owner");
    if (run->policy->trusted_users.count && has_denial(run))
        downgrade_for_trusted_writers(run);
}

void pq_tolerate_existing(pq_run *run)
{
    const pq_request *request = run->request;

    if (!has_denial(run))
        return;
    if (request->origin == PQ_FROM_STORE) {
        spare_possible_writers(run);
    } else if (request->operation == PQ_CREATE) {
        if (is_tolerant(run) && pq_strs_glob(&run->policy->controller_users, request->user) &&
            has_judged_owner(run))
            downgrade_all(run, 0, "a controller creates it; fix the owner");
    } else if (request->operation == PQ_UPDATE && request->old_object) {
        /* Whatever the settings, an object that is being deleted can lose its finalizers. */
        bool is_leaving = pq_text(pq_dig(request->old_object, "metadata.deletionTimestamp")).len;
        if (is_tolerant(run) || is_leaving)
            downgrade_old_findings(run);
    }
}
