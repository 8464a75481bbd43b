/* Whether a request falls under resource rules and label selectors, as Kubernetes decides it. */
#pragma once

#include "engine/request.h"

/* `include` and `exclude` alone. No `include` rules, as a binding may have, cover everything. */
bool pq_match_covers(const pq_match *match, const pq_request *request);

/* Whether the rules name the request's resource at another version. Under matchPolicy: Equivalent
 * the API server would convert the object to that version, which we cannot do. */
bool pq_match_covers_other_version(const pq_match *match, const pq_request *request);

/* Whether the rules cover writes of that kind, and not only of a subresource or of named objects.
 */
bool pq_match_judges_kind(const pq_match *match, pq_str group, pq_str kind);

bool pq_requirement_holds(const pq_requirement *requirement, const pq_value *label);

/* Whether the labels of `object` meet the selector. */
bool pq_selector_selects(const pq_selector *selector, const pq_value *object);
