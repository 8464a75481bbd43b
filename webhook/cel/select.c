/* Fields, indexes and optionals. A chain such as a.?b.c.orValue(d) allocates nothing on its way. */
#include "cel/eval.h"

#include "doc/path.h"

#include <math.h>

typedef enum {
    PLAIN,   /* no optional so far: a missing key is an error */
    PRESENT, /* the value is the content of an optional */
    ABSENT,  /* the value is a none */
} presence;

typedef struct {
    presence state;
    bool names_absence; /* whether a none must remember its field */
} chain;

/* Most of these errors are absorbed, so the message waits for one that leaves the evaluator. */
typedef struct {
    pq_value error;
    const pq_value *container, *key;
} missing_key;

static const char unfinished[] = "no such key";

static const pq_value *no_such_key(cel_run *run, const pq_value *container, const pq_value *key)
{
    cel_charge_bytes(run, sizeof(missing_key));
    missing_key *missing = pq_arena_alloc(run->arena, sizeof(*missing));
    *missing = (missing_key){
        {.type = PQ_ERROR, .string = {unfinished, sizeof(unfinished) - 1}}, container, key};
    return &missing->error;
}

const pq_value *cel_finish_error(pq_arena *arena, const pq_value *value)
{
    if (value->type != PQ_ERROR || value->string.ptr != unfinished)
        return value;
    const missing_key *missing = (const missing_key *)value;
    const pq_value *container = missing->container;
    bool is_list = container->type == PQ_LIST;

    pq_buf out = {.arena = arena};
    pq_buf_add_text(&out, is_list ? "index out of bounds: " : "no such key: ");
    if (missing->key->type == PQ_STRING)
        pq_buf_add_text(&out, pq_str_quote(arena, missing->key->string));
    else
        cel_write(&out, missing->key);
    pq_str path = pq_path_of(arena, container);
    if (path.len > 0)
        pq_buf_format(&out, " in %.*s", PQ_FMT(path));
    if (is_list)
        pq_buf_format(&out, " (its size is %zu)", pq_count(container));
    else if (container->type == PQ_NULL)
        pq_buf_add_text(&out, " (it is null, not a map)");
    else if (container->type == PQ_OPTIONAL)
        pq_buf_add_text(&out, " (it is an optional; open it with orValue() or optMap())");
    else if (container->type != PQ_MAP)
        pq_buf_format(&out, " (its type is %s, not map)", pq_type_name(container));
    return pq_error(arena, PQ_ERROR_PLAIN, pq_buf_text(&out));
}

static const pq_value *list_item(cel_run *run, const pq_value *list, const pq_value *index)
{
    size_t count = pq_count(list);
    if (index->type == PQ_INT || index->type == PQ_UINT)
        return index->natural < count ? pq_items(list)[index->natural] : NULL;
    if (index->type == PQ_DOUBLE && index->real == trunc(index->real) && fabs(index->real) < 0x1p63)
        return index->real >= 0 && index->real < (double)count ? pq_items(list)[(size_t)index->real]
                                                               : NULL;
    if (index->type == PQ_STRING)
        return cel_wrong_type(run, list, "a map");
    return cel_wrong_type(run, index, "a whole number as a list's index");
}

/* NULL if the key is absent. As in the API server, a null or a scalar merely lacks every key. */
static const pq_value *look_up(cel_run *run, const pq_value *container, const pq_value *key)
{
    if (container->type == PQ_LIST)
        return list_item(run, container, key);
    if (key->type == PQ_STRING) {
        cel_charge_bytes(run, key->string.len);
        return pq_map_find(container, key);
    }
    if (!cel_is_key(key))
        return cel_wrong_type(run, key, "a string, a number or a bool as a key");
    return pq_map_find(container, key);
}

static const pq_value *absent(cel_run *run, chain *so_far, const pq_value *parent,
                              const pq_value *key)
{
    so_far->state = ABSENT;
    if (!so_far->names_absence || parent == &pq_none_value || !cel_is_key(key))
        return &pq_none_value;
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_missing(run->arena, parent, key);
}

static const pq_value *follow(cel_frame *frame, const cel_node *node, chain *so_far);

static inline const pq_value *content_of(const pq_value *value, chain *so_far)
{
    if (value->type != PQ_OPTIONAL || so_far->state != PLAIN)
        return value;
    so_far->state = value->optional.value ? PRESENT : ABSENT;
    return value->optional.value ? value->optional.value : value;
}

/* Evaluates a node, and takes the content out of an optional. */
static inline const pq_value *unwrap(cel_frame *frame, const cel_node *node, chain *so_far)
{
    return content_of(cel_selects(node) ? follow(frame, node, so_far) : cel_eval_node(frame, node),
                      so_far);
}

/* The API server opens an optional only where a chain starts. One that a field holds has no keys.
 */
static inline const pq_value *container_of(cel_frame *frame, const cel_node *node, chain *so_far)
{
    if (cel_selects(node))
        return follow(frame, node, so_far);
    const pq_value *value = cel_eval_node(frame, node);
    return node->is_field ? value : content_of(value, so_far);
}

static const pq_value *follow(cel_frame *frame, const cel_node *node, chain *so_far)
{
    cel_run *run = frame->run;
    run->budget--;
    const pq_value *container = container_of(frame, node->args[0], so_far);
    const pq_value *key = node->value;
    if (node->op == CEL_OP_INDEX) {
        uint64_t cost = run->cost;
        key = cel_eval_node(frame, node->args[1]);
        /* The API server would not have come to the key. */
        if ((so_far->state == ABSENT || container->type == PQ_ERROR) && key != &cel_cost_exceeded)
            run->cost = cost;
    }
    if (container->type == PQ_ERROR)
        return key->type == PQ_ERROR ? cel_worse(container, key) : container;
    /* Past a none the key only serves the path, so its own failure does not count. */
    if (key->type == PQ_ERROR && (so_far->state != ABSENT || key->error_class == PQ_ERROR_LIMIT))
        return key;
    if (so_far->state == ABSENT)
        return absent(run, so_far, container, key);

    if (node->optional)
        so_far->state = PRESENT;
    const pq_value *found = look_up(run, container, key);
    run->cost += found || so_far->state == PLAIN;
    if (found)
        return found;
    if (so_far->state == PLAIN)
        return no_such_key(run, container, key);
    return absent(run, so_far, container, key);
}

static const pq_value *wrap(cel_run *run, const pq_value *value)
{
    if (value->type == PQ_ERROR)
        return value;
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_some(run->arena, value);
}

const pq_value *cel_eval_selection(cel_frame *frame, const cel_node *node)
{
    chain so_far = {PLAIN, true};
    const pq_value *value = follow(frame, node, &so_far);
    return so_far.state == PRESENT ? wrap(frame->run, value) : value;
}

const pq_value *cel_eval_has_value(cel_frame *frame, const cel_node *node)
{
    chain so_far = {PLAIN, false};
    const pq_value *value = unwrap(frame, node->args[0], &so_far);
    if (value->type == PQ_ERROR || so_far.state == PLAIN)
        return cel_wrong_type(frame->run, value, "an optional");
    return pq_bool(so_far.state == PRESENT);
}

/* Here and in or(), the API server lets a value that is no optional stand for itself. */
const pq_value *cel_eval_or_value(cel_frame *frame, const cel_node *node)
{
    chain so_far = {PLAIN, false};
    const pq_value *value = unwrap(frame, node->args[0], &so_far);
    if (value->type == PQ_ERROR || so_far.state != ABSENT)
        return value;
    return cel_eval_node(frame, node->args[1]);
}

const pq_value *cel_eval_or_optional(cel_frame *frame, const cel_node *node)
{
    const pq_value *value = cel_eval_node(frame, node->args[0]);
    if (value->type != PQ_OPTIONAL || value->optional.value)
        return value;
    return cel_eval_node(frame, node->args[1]);
}

const pq_value *cel_eval_opt_map(cel_frame *frame, const cel_node *node)
{
    chain so_far = {PLAIN, true};
    const pq_value *value = unwrap(frame, node->args[0], &so_far);
    if (value->type == PQ_ERROR || so_far.state == PLAIN)
        return cel_wrong_type(frame->run, value, "an optional");
    if (so_far.state == ABSENT)
        return value;
    frame->locals[node->slot] = value;
    const pq_value *result = cel_eval_node(frame, node->args[1]);
    return node->op == CEL_OP_OPT_MAP ? wrap(frame->run, result) : result;
}
