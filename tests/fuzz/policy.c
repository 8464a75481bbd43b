/* A policy file. One that loads also judges an update of a Pod. */
#include "support/fuzz.h"

#include "engine/review.h"
#include "support/policy_text.h"

#include <stdlib.h>

#define POD(image)                                                                                 \
    "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"web\",\"labels\":{\"a\":"    \
    "\"b\"}},\"spec\":{\"containers\":[{\"name\":\"web\",\"image\":\"" image "\"}]}}"

static const char review[] =
    "{\"kind\":\"AdmissionReview\",\"apiVersion\":\"admission.k8s.io/v1\",\"request\":{"
    "\"uid\":\"u\",\"resource\":{\"group\":\"\",\"version\":\"v1\",\"resource\":\"pods\"},"
    "\"namespace\":\"default\",\"operation\":\"UPDATE\",\"userInfo\":{\"username\":\"developer\"},"
    "\"object\":" POD("web") ",\"oldObject\":" POD("web:1") "}}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_diag diag = {.arena = pq_arena_new(0)};
    pq_policy_set *set = load_policy_text((pq_str){(const char *)data, size}, &diag);

    if ((set != NULL) != (diag.errors == 0))
        abort();
    if (set) {
        pq_snapshot *snapshot = pq_snapshot_of_objects(set, NULL);
        pq_arena *arena = pq_arena_new(PQ_REQUEST_MEMORY_LIMIT);
        pq_buf reply = {.arena = diag.arena};
        pq_request request;

        if (pq_review_read(arena, pq_str_of(review), &request).state != PQ_REVIEW_READ)
            abort();
        pq_verdict verdict =
            pq_decide(snapshot, &request, &(pq_context){.applies_unbound = true}, arena);
        pq_review_write(&reply, request.uid, &verdict);
        pq_arena_free(arena);
        pq_snapshot_release(snapshot);
        pq_policy_set_release(set);
    }
    pq_arena_free(diag.arena);
    return 0;
}
