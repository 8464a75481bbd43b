/* Helm values as text: quoting their numeric tags must leave YAML whose tags are those spellings.
 */
#include "support/fuzz.h"

#include "doc/build.h"
#include "engine/decide.h"
#include "support/policy_text.h"

#include <stdlib.h>

/* The rule `quoted` fails only if quoteNumbers changed a tag or broke the text. */
static const char policy[] =
    "apiVersion: pratique/v1\n"
    "kind: Policy\n"
    "metadata: {name: values}\n"
    "spec:\n"
    "  failurePolicy: Ignore\n"
    "  matchConstraints:\n"
    "    resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: "
    "['*']}]\n"
    "  variables:\n"
    "  - name: tags\n"
    "    expression: parseYaml(object.values).mapsWith('tag').map(m, m.tag)\n"
    "  - name: numbers\n"
    "    expression: variables.tags.filter(n, spelling(n).hasValue() && plainDecimal(n) != "
    "keyOf(n))\n"
    "  validations:\n"
    "  - name: quoted\n"
    "    forEach: {mended: 'quoteNumbers(object.values, variables.numbers)'}\n"
    "    expression: >-\n"
    "      parseYaml(mended).mapsWith('tag').map(m, text(m.tag)) ==\n"
    "      variables.tags.map(tag, spelling(tag).orValue(text(tag)))\n";

typedef struct {
    pq_arena *arena;
    pq_str text;
    const pq_snapshot *snapshot;
} input;

static void judge_values(void *context)
{
    const input *given = context;
    pq_arena *arena = given->arena;
    pq_request request;

    pq_request_from_manifest(arena,
                             PQ_MAP_OF(arena, {"apiVersion", pq_cstring(arena, "example.com/v1")},
                                       {"kind", pq_cstring(arena, "Release")},
                                       {"values", pq_string(arena, given->text)}),
                             PQ_STR(""), &request);

    pq_verdict verdict = pq_decide(given->snapshot, &request, &(pq_context){0}, arena);
    if (!verdict.allowed && !verdict.is_exhausted)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pq_snapshot *snapshot;
    pq_str text = {(const char *)data, size};

    if (!snapshot) {
        pq_diag diag = {.arena = pq_arena_new(0)};
        pq_policy_set *set = load_policy_text(pq_str_of(policy), &diag);
        snapshot = pq_snapshot_of_objects(set, NULL);
        pq_policy_set_release(set);
        pq_arena_free(diag.arena);
    }
    if (!pq_str_is_utf8(text))
        return 0;

    input given = {pq_arena_new(PQ_REQUEST_MEMORY_LIMIT), text, snapshot};
    pq_arena_guard(given.arena, judge_values, &given);
    pq_arena_free(given.arena);
    return 0;
}
