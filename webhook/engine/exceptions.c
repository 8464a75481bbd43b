/* Finds the exception that covers a finding. */
#include "api/image.h"
#include "engine/run.h"

static bool allows(const pq_strs *globs, pq_str text)
{
    return globs->count == 0 || pq_strs_glob(globs, text);
}

/* A malformed image matches no image glob, so it is compared as plain text. */
static bool allows_image(pq_arena *arena, const pq_strs *globs, pq_str text)
{
    if (globs->count == 0)
        return true;
    pq_image image = pq_image_parse(text);
    if (!pq_image_is_valid(&image))
        return text.len && pq_strs_glob(globs, text);
    for (size_t i = 0; i < globs->count; i++)
        if (pq_image_matches(arena, &image, globs->items[i]))
            return true;
    return false;
}

static bool covers(const pq_run *run, const pq_exception *exception, const pq_finding *finding)
{
    const pq_request *request = run->request;

    return run->decision->context->now < exception->ends &&
           allows(&exception->namespaces, request->namespace) &&
           allows(&exception->names, pq_request_name(request)) &&
           allows(&exception->kinds, request->kind) && allows(&exception->users, request->user) &&
           allows(&exception->rules, finding->rule_name) &&
           (exception->containers.count == 0 || finding->container.len) &&
           allows(&exception->containers, finding->container) &&
           allows_image(run->decision->arena, &exception->images, finding->image);
}

void pq_find_exceptions(pq_run *run)
{
    for (size_t i = 0; i < run->findings.count; i++) {
        pq_finding *finding = &run->findings.items[i];
        for (size_t j = 0; !finding->exception && j < run->policy->exceptions.count; j++)
            if (covers(run, &run->policy->exceptions.items[j], finding))
                finding->exception = &run->policy->exceptions.items[j];
    }
}
