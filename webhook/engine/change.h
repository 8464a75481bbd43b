/* What an UPDATE changes, for deciding which old violations to tolerate and which fields to fix. */
#pragma once

#include "engine/request.h"

/* The owner reference that has `controller: true`, or NULL. */
const pq_value *pq_controller_of(const pq_value *object);

/* Whether the update only scales down, suspends, or changes finalizers, owners or the status. Such
 * a write starts nothing. One that changes nothing at all does not count. */
bool pq_update_winds_down(const pq_request *update);

/* Whether the update rolls something out: it changes a workload's pod template or a Pod's
 * containers, or for any other kind something besides metadata, status and the replica count. */
bool pq_update_rolls_out(const pq_request *update);

/* Whether the update changes the pod spec in a workload's template. */
bool pq_update_changes_pod_spec(const pq_request *update);

/* The item of `old_list` that the item at `index` of `list` is a version of: the one with the same
 * name, else an equal one, else the one at that position. NULL if the item is new. */
const pq_value *pq_old_item(const pq_value *old_list, const pq_value *list, size_t index);
