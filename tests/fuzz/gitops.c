/* Any YAML document goes through the functions that parse overrides, updater settings, triggers and
 * image globs, and none of them fails. */
#include "support/fuzz.h"

#include "doc/yaml.h"
#include "policy/functions.h"

static const cel_program *compile(pq_arena *arena)
{
    static const char source[] =
        "[imageOverrides(object).map(o, o.image.normalized().matchesGlob(o.name)),"
        " updaterSettings(object), triggeredImages(object), argoSources(object)]";
    const cel_scope scope = {&PQ_STR("object"), 1, pq_policy_libraries};
    cel_compile_error error;

    return cel_compile(arena, pq_str_of(source), &scope, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_arena *arena = pq_arena_new(0);
    const cel_program *program = compile(arena);
    pq_diag diag = {.arena = arena};
    pq_values documents = {0};

    require(program != NULL);
    if (pq_yaml_read(arena, "input", (pq_str){(const char *)data, size}, &documents, &diag)) {
        for (size_t i = 0; i < documents.count; i++) {
            cel_run run = {.arena = arena, .slots = &documents.items[i], .budget = 100000};

            require(cel_eval(&run, program)->type == PQ_LIST || run.budget < 0);
        }
    }
    pq_arena_free(arena);
    return 0;
}
