/* Base64, which Kubernetes' CEL lacks. */
#include "cel/lib/libraries.h"

static const pq_value *encode(cel_run *run, const pq_value *const args[])
{
    if (!cel_charge(run, args[0]->string.len / 4))
        return cel_over_budget(run);
    return cel_string(run, pq_base64_encode(run->arena, args[0]->string));
}

/* The padding may be left out. */
static const pq_value *decode(cel_run *run, const pq_value *const args[])
{
    pq_str text = args[0]->string, bytes = {0};
    if (!cel_charge(run, 3 + text.len / 4))
        return cel_over_budget(run);
    if (pq_base64_decode(run->arena, text, &bytes))
        return pq_bytes(run->arena, bytes);

    pq_buf padded = {.arena = run->arena};
    pq_buf_add(&padded, text);
    pq_buf_add(&padded, (pq_str){"===", (4 - text.len % 4) % 4});
    if (pq_str_find_byte(text, '=') == PQ_NOT_FOUND &&
        pq_base64_decode(run->arena, pq_buf_text(&padded), &bytes))
        return pq_bytes(run->arena, bytes);
    /* The text may be a Secret's, so the message leaves it out. */
    return cel_fail(run, "base64.decode() was given text that is not base64");
}

const cel_overload cel_base64_library[] = {
    {"base64.encode", CEL_GLOBAL, {CEL_BYTES}, CEL_STRING, encode},
    {"base64.decode", CEL_GLOBAL, {CEL_STRING}, CEL_BYTES, decode},
    {0},
};
