/* What the functions on Argo CD's objects share. */
#pragma once

#include "doc/value.h"

/* The steps to charge for one of the maps that they return, which takes up to a kilobyte. */
enum { PQ_RECORD_COST = 64 };

/* An Application itself, or the template of an ApplicationSet. NULL for any other object. */
const pq_value *pq_argo_application(const pq_value *object);

/* Whether the text holds a Go template, which a generator or the updater fills in later. */
static inline bool pq_holds_template(pq_str text)
{
    return pq_str_find(text, PQ_STR("{{")) != PQ_NOT_FOUND;
}
