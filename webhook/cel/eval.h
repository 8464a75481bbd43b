/* What the parts of the evaluator share. Private to cel/. */
#pragma once

#include "cel/tree.h"

/* One evaluation of one program. */
typedef struct {
    cel_run *run;
    const pq_value **locals;
    uint64_t max_cost;
} cel_frame;

/* Ends an expression that is past `max_cost`. */
extern const pq_value cel_cost_exceeded;

const pq_value *cel_eval_node(cel_frame *frame, const cel_node *node);

/* select.c: fields, indexes and optionals. */
const pq_value *cel_eval_selection(cel_frame *frame, const cel_node *node);
const pq_value *cel_eval_has_value(cel_frame *frame, const cel_node *node);
const pq_value *cel_eval_or_value(cel_frame *frame, const cel_node *node);
const pq_value *cel_eval_or_optional(cel_frame *frame, const cel_node *node);
const pq_value *cel_eval_opt_map(cel_frame *frame, const cel_node *node);

/* Adds the key and the path to a missing key's error. Any other value passes unchanged. */
const pq_value *cel_finish_error(pq_arena *arena, const pq_value *value);

/* loops.c */
const pq_value *cel_eval_quantifier(cel_frame *frame, const cel_node *node);
const pq_value *cel_eval_transform(cel_frame *frame, const cel_node *node);

static inline bool cel_is_key(const pq_value *value)
{
    return CEL_TYPE_BIT(value->type) & (CEL_STRING | CEL_NUMBER | CEL_BOOL);
}

/* A map whose keys were charged for; an error if one of them cannot be a key. */
const pq_value *cel_map(cel_run *run, const pq_entry *entries, size_t count);

/* Of two errors, the higher class, or else the earlier. `earlier` may be NULL. */
static inline const pq_value *cel_worse(const pq_value *earlier, const pq_value *later)
{
    return earlier && earlier->error_class >= later->error_class ? earlier : later;
}

/* One step of && (`decisive` is false) or || (true). Returns whether `operand` settles the result,
 * which is then in `*result`. An error is only kept there, as a later operand may still decide. */
static inline bool cel_short_circuits(cel_run *run, const pq_value *operand, bool decisive,
                                      const pq_value **result)
{
    if (operand->type == PQ_BOOL) {
        if (operand->boolean == decisive)
            *result = pq_bool(decisive);
        return operand->boolean == decisive;
    }
    *result = cel_worse(*result, cel_wrong_type(run, operand, "a bool"));
    return (*result)->error_class == PQ_ERROR_LIMIT;
}
