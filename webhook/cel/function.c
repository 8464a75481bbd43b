/* Errors and results for the function libraries. */
#include "cel/function.h"

#include "cel/lib/text.h"
#include "doc/path.h"

/* A loop may discard an error on every iteration, so writing the message is charged too. */
#define ERROR_COST 40

const pq_value *cel_fail(cel_run *run, const char *format, ...)
{
    pq_buf message = {.arena = run->arena};
    va_list arguments;
    va_start(arguments, format);
    pq_buf_vformat(&message, format, arguments);
    va_end(arguments);
    cel_charge(run, ERROR_COST + message.len / 4);
    return pq_error(run->arena, PQ_ERROR_PLAIN, pq_buf_text(&message));
}

const pq_value *cel_over_budget(cel_run *run)
{
    static const char message[] =
        "evaluation is over the cost limit of " CEL_TEXT_OF(CEL_STEP_LIMIT) " steps";
    static const pq_value error = {
        .type = PQ_ERROR, .error_class = PQ_ERROR_LIMIT, .string = {message, sizeof(message) - 1}};
    run->budget = -1;
    return &error;
}

const pq_value *cel_wrong_type(cel_run *run, const pq_value *found, const char *expected)
{
    if (found->type == PQ_ERROR)
        return found;
    pq_str path = pq_path_of(run->arena, found);
    return cel_fail(run, "expected %s, but found %s%s%.*s", expected,
                    found->type == PQ_NULL ? "null" : pq_type_name(found),
                    path.len > 0 ? " at " : "", PQ_FMT(path));
}

#define INTS_1(n)                                                                                  \
    {                                                                                              \
        .type = PQ_INT, .integer = (n)                                                             \
    }
#define INTS_4(n) INTS_1(n), INTS_1((n) + 1), INTS_1((n) + 2), INTS_1((n) + 3)
#define INTS_16(n) INTS_4(n), INTS_4((n) + 4), INTS_4((n) + 8), INTS_4((n) + 12)
#define INTS_64(n) INTS_16(n), INTS_16((n) + 16), INTS_16((n) + 32), INTS_16((n) + 48)

const pq_value *cel_int(cel_run *run, int64_t number)
{
    static const pq_value small[] = {INTS_64(-1), INTS_64(63), INTS_64(127), INTS_64(191)};
    if (number >= -1 && number < (int64_t)PQ_COUNT(small) - 1)
        return &small[number + 1];
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_int(run->arena, number);
}

const pq_value *cel_uint(cel_run *run, uint64_t number)
{
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_uint(run->arena, number);
}

const pq_value *cel_double(cel_run *run, double number)
{
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_double(run->arena, number);
}

const pq_value *cel_string(cel_run *run, pq_str text)
{
    cel_charge_bytes(run, sizeof(pq_value));
    return pq_string(run->arena, text);
}

const pq_value *cel_list(cel_run *run, const pq_value *const *items, size_t count)
{
    if (count == 0)
        return &pq_empty_list;
    cel_charge_bytes(run, sizeof(pq_value) + count * sizeof(*items));
    return pq_list(run->arena, items, count);
}

const pq_value *cel_opaque(cel_run *run, const pq_opaque_type *type, const void *data)
{
    cel_charge_bytes(run, 4 * sizeof(pq_value));
    return pq_opaque(run->arena, type, data);
}
