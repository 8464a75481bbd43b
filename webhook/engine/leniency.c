/* When a denial only warns: the fault is not the writer's, or it is not certain. */
#include "engine/match.h"
#include "engine/run.h"

static void soften(pq_run *run, pq_violation *violation, const char *because)
{
    pq_finding *finding = &violation->finding;
    pq_buf message = {.arena = run->decision->arena};

    if (finding->action != PQ_DENY)
        return;
    pq_buf_add(&message, finding->message);
    pq_buf_format(&message, " (only a warning: %s)", because);
    finding->message = pq_buf_text(&message);
    finding->action = PQ_WARN;
}

static void soften_all(pq_run *run, size_t first, const char *because)
{
    for (size_t i = first; i < run->violations.count; i++)
        soften(run, &run->violations.items[i], because);
}

void pq_soften_doubtful(pq_run *run, size_t first)
{
    if (run->doubt.len)
        soften_all(run, first, run->doubt.ptr);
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

/* Softens the denials that `variant` of the request earns too; or, if not `shared`, the others. */
static void soften_by_variant(pq_run *run, const pq_request *variant, bool shared,
                              const char *because)
{
    pq_arena *arena = run->decision->arena;
    pq_run other = pq_run_new(run->decision, run->policy, variant);
    PQ_VECTOR(pq_entry) denials = {0};

    other.identities_only = true;
    pq_run_rules(&other);
    for (size_t i = 0; i < other.violations.count; i++)
        if (other.violations.items[i].finding.action == PQ_DENY)
            PQ_PUSH(arena, denials,
                    (pq_entry){pq_string(arena, key_of(arena, &other.violations.items[i])),
                               &pq_true_value});

    const pq_value *earned = pq_map(arena, denials.items, denials.count);
    for (size_t i = 0; i < run->violations.count; i++) {
        pq_violation *violation = &run->violations.items[i];
        if ((pq_map_get(earned, key_of(arena, violation)) != NULL) == shared)
            soften(run, violation, because);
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
    const pq_strs *trusted = &run->policy->trusted_users;

    if (is_tolerant(run) && has_judged_owner(run))
        soften_all(run, 0, "its controller may create it; fix the owner");
    if (trusted->count && has_denial(run)) {
        pq_request by_trusted = *run->request;
        by_trusted.user = trusted->items[0];
        soften_by_variant(run, &by_trusted, false,
                          "a trusted writer would be spared, and the writer is not known");
    }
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
            soften_all(run, 0, "a controller creates it; fix the owner");
    } else if (request->operation == PQ_UPDATE && request->old_object) {
        /* Whatever the settings, an object that is being deleted can lose its finalizers. */
        bool is_leaving = pq_text(pq_dig(request->old_object, "metadata.deletionTimestamp")).len;
        pq_request unchanged = *request;
        unchanged.object = request->old_object;
        if (is_tolerant(run) || is_leaving)
            soften_by_variant(run, &unchanged, true, "the stored object has this fault too");
    }
}
