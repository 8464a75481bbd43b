/* The functions that Kyverno adds to CEL. Only its own policies can call them. */
#pragma once

#include "cel/function.h"

/* One call of resource.Get or resource.List. */
typedef struct {
    pq_str group, version, resource;
    pq_str namespace; /* empty: all, or a cluster-scoped kind */
    bool is_list;
    pq_str name;            /* of a Get */
    const pq_value *labels; /* of a List: a map that the objects' labels must include, or NULL */
} pq_resource_call;

/* Gives the object of a Get, or the objects of a List as a list, or an error. */
typedef const pq_value *pq_resource_reader(cel_run *run, const pq_resource_call *call);

/* The variable `resource`. With a namespace, its calls name none and are confined to that one. */
const pq_value *pq_resource_variable(pq_arena *arena, pq_resource_reader *read, pq_str namespace);

/* For cel_scope.libraries: those of a ValidatingPolicy, and of a NamespacedValidatingPolicy. */
extern const cel_overload *const pq_kyverno_libraries[], *const pq_kyverno_namespaced_libraries[];

extern const cel_overload pq_kyverno_image_library[];
