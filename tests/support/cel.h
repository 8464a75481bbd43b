/* Running an expression in a unit test. */
#pragma once

#include "support/unit.h"

#include "cel/cel.h"
#include "doc/json.h"

static inline const pq_value *read_json(pq_arena *arena, pq_str text)
{
    pq_json_error error = {0};
    const pq_value *value = pq_json_read(arena, text, &error);
    if (!value)
        fail_msg("bad JSON at byte %zu: %s", error.offset, error.reason);
    return value;
}

static inline const cel_program *must_compile(pq_arena *arena, const cel_scope *scope,
                                              pq_str source)
{
    cel_compile_error error = {0};
    const cel_program *program = cel_compile(arena, source, scope, &error);
    if (!program)
        fail_msg("%.*s: %.*s", PQ_FMT(source), PQ_FMT(error.message));
    return program;
}

static inline pq_str must_refuse(pq_arena *arena, const cel_scope *scope, pq_str source)
{
    cel_compile_error error = {0};
    if (cel_compile(arena, source, scope, &error))
        fail_msg("%.*s compiled", PQ_FMT(source));
    return error.message;
}

/* A scope whose one variable is `object`. */
static inline const cel_scope *object_scope(bool kubernetes_only)
{
    static const pq_str names[] = {{"object", 6}};
    static const cel_scope scopes[] = {{names, 1, NULL, false}, {names, 1, NULL, true}};
    return &scopes[kubernetes_only];
}

static inline const pq_value *run_on(pq_arena *arena, const cel_program *program,
                                     const pq_value *object)
{
    return cel_eval(&(cel_run){.arena = arena, .slots = &object, .budget = CEL_STEP_LIMIT},
                    program);
}

static inline const pq_value *evaluate(pq_arena *arena, const char *source, const pq_value *object)
{
    return run_on(arena, must_compile(arena, object_scope(false), pq_str_of(source)), object);
}

static inline pq_str written(pq_arena *arena, const pq_value *value)
{
    pq_buf out = {.arena = arena};
    cel_write(&out, value);
    return pq_buf_text(&out);
}
