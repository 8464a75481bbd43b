/* The text of a team's exceptions. If the webhook admits the ConfigMap without a word, every entry
 * in it must be in force. */
#include "support/fuzz.h"

#include "doc/build.h"
#include "engine/decide.h"
#include "engine/exceptions.h"
#include "policy/exception.h"
#include "support/policy_text.h"

#include <stdlib.h>

#define NOW 1805000000 /* 2027-03-14 */

static const char policy[] =
    "{apiVersion: pratique/v1, kind: Policy, metadata: {name: sample}, spec: {matchConstraints: "
    "{resourceRules: [workloads]}, validations: [{name: never, expression: 'false'}]}}\n---\n"
    "{apiVersion: pratique/v1, kind: Settings, spec: {policies: {sample: {teamExceptions: "
    "{maxDays: 30}}}}}";

static const pq_value *config_map(pq_arena *arena, pq_str text)
{
    const pq_value *metadata =
        PQ_MAP_OF(arena, {"name", pq_cstring(arena, "a")}, {"namespace", pq_cstring(arena, "shop")},
                  {"labels", PQ_MAP_OF(arena, {PQ_EXCEPTIONS_LABEL, pq_cstring(arena, "true")})});

    return PQ_MAP_OF(arena, {"apiVersion", pq_cstring(arena, "v1")},
                     {"kind", pq_cstring(arena, "ConfigMap")}, {"metadata", metadata},
                     {"data", PQ_MAP_OF(arena, {PQ_EXCEPTIONS_KEY, pq_string(arena, text)})});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pq_policy_set *set;
    pq_arena *arena = pq_arena_new(0);
    pq_diag diag = {.arena = arena};
    const pq_value *object = config_map(arena, (pq_str){(const char *)data, size});
    pq_request request;

    if (!set)
        set = load_policy_text(pq_str_of(policy), &diag);
    pq_snapshot *snapshot = pq_snapshot_of_objects(set, &(pq_values){&object, 1});
    pq_request_from_manifest(arena, object, PQ_STR(""), &request);
    pq_verdict verdict = pq_decide(snapshot, &request, &(pq_context){NOW}, arena);
    pq_exceptions held = pq_team_exceptions(snapshot, PQ_STR("shop"), NOW, arena);

    if (verdict.findings.count == 0 &&
        held.count != pq_count(pq_parse_team_exceptions(object, &diag)))
        abort();
    for (size_t i = 0; i < held.count; i++)
        if (held.items[i].ends > NOW + 30 * PQ_DAY_SECONDS || held.items[i].reason.len == 0)
            abort();
    pq_snapshot_release(snapshot);
    pq_arena_free(arena);
    return 0;
}
