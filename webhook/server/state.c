#include "server/state.h"

void pq_state_publish(pq_state *state, pq_snapshot *snapshot)
{
    if (snapshot)
        pq_snapshot_retain(snapshot);
    pthread_mutex_lock(&state->lock);
    pq_snapshot *old = state->snapshot;
    state->snapshot = snapshot;
    pthread_mutex_unlock(&state->lock);
    pq_snapshot_release(old);
}

pq_snapshot *pq_state_acquire(pq_state *state)
{
    /* Without the lock, a reload could free the snapshot between our load and our retain. */
    pthread_mutex_lock(&state->lock);
    pq_snapshot *snapshot = state->snapshot ? pq_snapshot_retain(state->snapshot) : NULL;
    pthread_mutex_unlock(&state->lock);
    return snapshot;
}

const char *pq_state_unready(pq_state *state)
{
    if (atomic_load(&state->stopping))
        return "shutting down";
    if (!pq_credentials_expiry(state->credentials))
        return "waiting for a certificate";

    pthread_mutex_lock(&state->lock);
    bool can_judge = state->snapshot;
    pthread_mutex_unlock(&state->lock);
    return can_judge ? NULL : "waiting for the first facts";
}
