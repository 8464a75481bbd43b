#include "engine/resolver.h"

#include "doc/build.h"

const pq_value *pq_object_query(pq_arena *arena, const pq_source *source, pq_served_as served,
                                pq_str namespace, pq_str name)
{
    pq_str within = served.scope == PQ_CLUSTER_SCOPE ? PQ_STR("") : namespace;

    if (served.resource.len == 0) {
        served.version = source->version;
        served.resource = source->resource;
    }
    return PQ_MAP_OF(arena, {"group", pq_string_if_any(arena, source->group)},
                     {"version", pq_string(arena, served.version)},
                     {"resource", pq_string_if_any(arena, served.resource)},
                     {"kind", served.resource.len ? NULL : pq_string(arena, source->kind)},
                     {"namespace", pq_string_if_any(arena, within)},
                     {"name", pq_string_if_any(arena, name)});
}
