/* A request body, from its bytes to the reply, under the shipped policies. */
#include "support/fuzz.h"

#include "doc/json.h"
#include "engine/review.h"
#include "support/policy_text.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pq_snapshot *shipped;
    pq_arena *arena = pq_arena_new(PQ_REQUEST_MEMORY_LIMIT);
    pq_buf reply = {.arena = pq_arena_new(0)};
    pq_request request;

    if (!shipped)
        shipped = builtin_snapshot();
    pq_review_result result = pq_review_read(arena, (pq_str){(const char *)data, size}, &request);
    if (result.state != PQ_REVIEW_INVALID) {
        pq_verdict verdict = result.state == PQ_REVIEW_READ
                                 ? pq_decide(shipped, &request, &(pq_context){0}, arena)
                                 : result.refusal;
        pq_review_write(&reply, request.uid, &verdict);
        const pq_value *allowed =
            pq_dig(pq_json_read(reply.arena, pq_buf_text(&reply), NULL), "response.allowed");
        if (!allowed || allowed->boolean != verdict.allowed ||
            (verdict.allowed && result.state != PQ_REVIEW_READ))
            abort();
    }
    pq_arena_free(reply.arena);
    pq_arena_free(arena);
    return 0;
}
