/* Walking documents whose shape nobody has checked. */
#pragma once

#include "doc/value.h"

/* A list's length; 0 for anything else. */
static inline size_t pq_list_length(const pq_value *list)
{
    return pq_is(list, PQ_LIST) ? pq_count(list) : 0;
}

/* A list's item or a map's value. */
static inline const pq_value *pq_member(const pq_value *container, size_t index)
{
    return container->type == PQ_MAP ? pq_entries(container)[index].value
                                     : pq_items(container)[index];
}

/* Like pq_get, in any letter case: kustomize reads its own file with Go's JSON decoder. */
static inline const pq_value *pq_get_folded(const pq_value *map, const char *key)
{
    const pq_value *found = pq_get(map, key);

    for (size_t i = 0; !found && pq_is(map, PQ_MAP) && i < pq_count(map); i++)
        if (pq_str_equal_fold(pq_text(pq_entries(map)[i].key), pq_str_of(key)))
            found = pq_entries(map)[i].value;
    return found;
}
