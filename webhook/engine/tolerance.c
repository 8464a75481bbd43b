/* Turns a denial into a warning where the violation is old, or is not the writer's, or where it is
 * uncertain that the policy applies. docs/settings.md states the rules. */
#include "base/table.h"
#include "engine/change.h"
#include "engine/match.h"
#include "engine/run.h"

static bool denies(const pq_finding *finding)
{
    return finding->action == PQ_DENY && !finding->exception;
}

static void downgrade(pq_run *run, pq_finding *finding, const char *because)
{
    pq_buf message = {.arena = run->decision->arena};

    pq_buf_add(&message, finding->message);
    pq_buf_format(&message, " (only a warning: %s)", because);
    finding->message = pq_buf_text(&message);
    finding->action = PQ_WARN;
}

static void tolerate(pq_run *run, pq_finding *finding, const char *because)
{
    if (!denies(finding))
        return;
    downgrade(run, finding, because);
    finding->is_tolerated = true;
}

static void tolerate_all(pq_run *run, const char *because)
{
    for (size_t i = 0; i < run->findings.count; i++)
        tolerate(run, &run->findings.items[i], because);
}

void pq_downgrade_uncertain(pq_run *run, size_t first)
{
    for (size_t i = first; run->uncertainty.len && i < run->findings.count; i++)
        if (denies(&run->findings.items[i]))
            downgrade(run, &run->findings.items[i], run->uncertainty.ptr);
}

static bool has_denial(const pq_run *run)
{
    for (size_t i = 0; i < run->findings.count; i++)
        if (denies(&run->findings.items[i]))
            return true;
    return false;
}

static pq_str key_of(pq_arena *arena, const pq_finding *finding)
{
    return pq_str_format(arena, "%s %.*s", finding->rule_name.ptr, PQ_FMT(finding->identity));
}

/* How many denials of the run have each rule and identity. */
static pq_table count_denials(const pq_run *run)
{
    pq_table counts = {.arena = run->decision->arena};

    for (size_t i = 0; i < run->findings.count; i++) {
        if (!denies(&run->findings.items[i]))
            continue;
        void **count = pq_table_slot(&counts, key_of(counts.arena, &run->findings.items[i]));
        if (!*count)
            *count = PQ_NEW(counts.arena, size_t);
        ++*(size_t *)*count;
    }
    return counts;
}

static size_t count_like(const pq_table *counts, const pq_finding *finding)
{
    const size_t *count = pq_table_get(counts, key_of(counts->arena, finding));
    return count ? *count : 0;
}

static pq_run run_on(const pq_run *run, const pq_request *variant)
{
    pq_run other = pq_run_new(run->decision, run->policy, variant);

    other.identities_only = true;
    pq_run_rules(&other);
    return other;
}

/* Findings that nothing tells apart, such as two absent fields, are old while their number does not
 * grow. An exceeded limit may hide a new violation, so it is old only in a harmless write. */
static void tolerate_old_findings(pq_run *run, bool is_harmless)
{
    pq_request unchanged = *run->request;
    unchanged.object = unchanged.old_object;
    pq_run stored = run_on(run, &unchanged);
    /* An excepted finding is no old violation, or its exception would pass to any other image. */
    pq_find_exceptions(&stored);
    pq_table before = count_denials(&stored), now = count_denials(run);

    for (size_t i = 0; i < run->findings.count; i++) {
        pq_finding *finding = &run->findings.items[i];
        size_t needed = finding->is_distinct ? 1 : count_like(&now, finding);
        if (count_like(&before, finding) >= needed && (is_harmless || !finding->is_over_limit))
            tolerate(run, finding, "the stored object has this fault too");
    }
}

static void tolerate_for_trusted_writers(pq_run *run)
{
    pq_request by_trusted = *run->request;
    by_trusted.user = run->policy->trusted_users.items[0];
    pq_run trusted = run_on(run, &by_trusted);
    pq_table remaining = count_denials(&trusted);

    for (size_t i = 0; i < run->findings.count; i++)
        if (count_like(&remaining, &run->findings.items[i]) == 0)
            tolerate(run, &run->findings.items[i],
                     "a trusted writer would be spared, and the writer is not known");
}

static pq_str group_of(const pq_value *reference)
{
    pq_str group, version;

    pq_split_api_version(pq_text(pq_get(reference, "apiVersion")), &group, &version);
    return group;
}

/* Whether a controller made the object from an owner that the policy judges too. */
static bool has_judged_owner(const pq_run *run)
{
    const pq_value *owner = pq_controller_of(run->request->object);

    return owner && (run->policy->tolerates_any_owner ||
                     pq_match_judges_kind(&run->policy->match, group_of(owner),
                                          pq_text(pq_get(owner, "kind"))));
}

/* Any team can name a service account argo-rollouts, so that default counts only on Argo's own
 * objects. */
static bool is_by_controller(const pq_run *run)
{
    const pq_strs *globs = &run->policy->controller_users;
    const pq_request *request = run->request;

    for (size_t i = 0; i < globs->count; i++)
        if (pq_str_glob(globs->items[i], request->user) &&
            (!pq_str_is(globs->items[i], PQ_ARGO_ROLLOUTS_USER) ||
             pq_str_is(group_of(pq_controller_of(request->object)), "argoproj.io") ||
             (request->operation == PQ_UPDATE && pq_str_is(request->group, "argoproj.io"))))
            return true;
    return false;
}

static bool is_tolerant(const pq_run *run)
{
    return run->decision->context->now < run->policy->tolerance_ends;
}

/* Harmless writes pass whatever the settings say. Denying them would keep the old, violating Pods
 * running after their workload was fixed. */
static void tolerate_update(pq_run *run)
{
    const pq_request *request = run->request;
    bool is_harmless = pq_text(pq_dig(request->old_object, "metadata.deletionTimestamp")).len ||
                       (is_by_controller(run) && !pq_update_changes_pod_spec(request)) ||
                       pq_update_winds_down(request);
    /* Otherwise a team could let its exception end, and go on rolling out under tolerance. */
    bool needs_exception = run->policy->team_exception_days && pq_request_is_namespaced(request) &&
                           pq_update_rolls_out(request);

    if (is_harmless || (is_tolerant(run) && !needs_exception))
        tolerate_old_findings(run, is_harmless);
}

void pq_tolerate_existing(pq_run *run)
{
    const pq_request *request = run->request;

    if (!run->policy->format->tolerates || !has_denial(run))
        return;
    if (request->origin == PQ_FROM_STORE) {
        if (is_tolerant(run) && has_judged_owner(run))
            tolerate_all(run, "its controller may create it; fix the owner");
        if (run->policy->trusted_users.count && has_denial(run))
            tolerate_for_trusted_writers(run);
    } else if (request->operation == PQ_CREATE) {
        if (is_tolerant(run) && is_by_controller(run) && has_judged_owner(run))
            tolerate_all(run, "a controller creates it; fix the owner");
    } else if (request->operation == PQ_UPDATE && request->old_object) {
        tolerate_update(run);
    }
}
