#include "registry/backoff.h"

#define FIRST_PAUSE_MS 5000
#define LONGEST_PAUSE_MS 30000
/* One broken image must not put every other image of its registry out of reach. */
#define ERRORS_BEFORE_PAUSE 3

pq_failing_host *pq_failing_hosts_find(pq_failing_hosts *failing, pq_str host)
{
    for (size_t i = 0; i < PQ_FAILING_HOST_LIMIT; i++)
        if (pq_str_is(host, failing->hosts[i].host))
            return &failing->hosts[i];
    return NULL;
}

/* Takes a free slot, or else the one whose pause ends first. */
static pq_failing_host *add(pq_failing_hosts *failing, pq_str host, int64_t now_ms)
{
    pq_failing_host *slot = failing->hosts;

    for (size_t i = 1; i < PQ_FAILING_HOST_LIMIT; i++)
        if (failing->hosts[i].resumes_ms < slot->resumes_ms)
            slot = &failing->hosts[i];
    *slot = (pq_failing_host){.resumes_ms = now_ms};
    snprintf(slot->host, sizeof slot->host, "%.*s", PQ_FMT(host));
    return slot;
}

void pq_failing_hosts_record(pq_failing_hosts *failing, pq_str host, const pq_fetch_result *result,
                             int64_t now_ms)
{
    pq_failing_host *known = pq_failing_hosts_find(failing, host);

    /* A request that was under way when the pause began neither ends nor extends it. */
    if (known && now_ms < known->resumes_ms)
        return;
    if (result->health == PQ_HOST_HEALTHY) {
        if (known)
            *known = (pq_failing_host){0};
        return;
    }
    known = known ? known : add(failing, host, now_ms);
    if (++known->failures < ERRORS_BEFORE_PAUSE && result->health == PQ_HOST_ERROR)
        return;
    known->pause_ms = known->pause_ms ? 2 * known->pause_ms : FIRST_PAUSE_MS;
    if (known->pause_ms > LONGEST_PAUSE_MS)
        known->pause_ms = LONGEST_PAUSE_MS;
    known->resumes_ms = now_ms + (result->retry_after_ms > known->pause_ms ? result->retry_after_ms
                                                                           : known->pause_ms);
    snprintf(known->reason, sizeof known->reason, "%.*s",
             PQ_FMT(pq_str_shorten(result->reply.error, sizeof known->reason - 1)));
}
