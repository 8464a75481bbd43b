#include "server/lookup_cache.h"

#include "base/hash.h"

#include <stdlib.h>

static pq_str store(char *location, pq_str text)
{
    if (text.len)
        memcpy(location, text.ptr, text.len);
    return (pq_str){location, text.len};
}

pq_kept_answer *pq_kept_answer_new(pq_str key, pq_answer answer)
{
    pq_kept_answer *kept = malloc(sizeof(*kept) + key.len + answer.text.len);

    if (kept) {
        kept->key = store(kept->bytes, key);
        kept->answer = (pq_answer){answer.state, store(kept->bytes + key.len, answer.text)};
        kept->expires_at = 0;
    }
    return kept;
}

int64_t pq_answer_lifetime_ms(const pq_lookup *lookup)
{
    if (lookup->kind == PQ_LOOKUP_ACCESS)
        return PQ_ACCESS_KEPT_MS;
    /* A list also says what does not exist, and that may be made in the next moment. */
    return lookup->name.len ? PQ_OBJECT_KEPT_MS : 0;
}

void pq_answers_keep(pq_answers *answers, pq_str key, pq_answer answer, int64_t expires_at)
{
    if (answer.state != PQ_ANSWERED || key.len + answer.text.len > PQ_KEPT_ANSWER_SIZE)
        return;

    pq_kept_answer **slot = &answers->slots[pq_hash(key) % PQ_KEPT_ANSWERS];
    free(*slot);
    *slot = pq_kept_answer_new(key, answer);
    if (*slot)
        (*slot)->expires_at = expires_at;
}

const pq_answer *pq_answers_find(const pq_answers *answers, pq_str key, int64_t now)
{
    const pq_kept_answer *kept = answers->slots[pq_hash(key) % PQ_KEPT_ANSWERS];
    return kept && now < kept->expires_at && pq_str_equal(kept->key, key) ? &kept->answer : NULL;
}
