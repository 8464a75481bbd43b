#include "check/pool.h"

#include "base/cpus.h"
#include "base/progress.h"

#include "base/thread.h"

typedef struct {
    pq_pool *pool;
    pq_worker worker;
    pthread_t thread;
} thread;

struct pq_pool {
    pq_arena *arena;
    thread *threads_in_pool;
    size_t count;

    pq_file_work *work;
    const void *context;
    pthread_mutex_t lock; /* for these two */
    pq_tree_file *next;
    size_t taken;
};

pq_pool *pq_pool_new(size_t threads)
{
    pq_arena *arena = pq_arena_new(0);
    pq_pool *pool = PQ_NEW(arena, pq_pool);

    pool->arena = arena;
    pool->count = threads ? threads : pq_cpus_allowed();
    pool->threads_in_pool = PQ_NEW_ARRAY(arena, thread, pool->count);
    for (size_t i = 0; i < pool->count; i++)
        pool->threads_in_pool[i] =
            (thread){pool, {.kept = pq_arena_new(0), .names = pq_arena_new(0)}};
    pthread_mutex_init(&pool->lock, NULL);
    return pool;
}

void pq_pool_free(pq_pool *pool)
{
    for (size_t i = 0; i < pool->count; i++) {
        pq_scanner_free(&pool->threads_in_pool[i].worker.scanner);
        pq_arena_free(pool->threads_in_pool[i].worker.kept);
        pq_arena_free(pool->threads_in_pool[i].worker.names);
    }
    pthread_mutex_destroy(&pool->lock);
    pq_arena_free(pool->arena);
}

/* Works on the next file. Returns how many have been taken so far, or 0 if none was left. */
static size_t work_on_next(thread *self)
{
    pq_pool *pool = self->pool;

    pthread_mutex_lock(&pool->lock);
    pq_tree_file *file = pool->next;
    size_t taken = file ? ++pool->taken : 0;
    pool->next = file ? file->next : NULL;
    pthread_mutex_unlock(&pool->lock);

    if (file && !file->skip)
        pool->work(pool->context, &self->worker, file);
    return taken;
}

static void *work_on_all(void *self)
{
    while (work_on_next(self))
        continue;
    return NULL;
}

void pq_pool_run(pq_pool *pool, const pq_tree *tree, const char *label, pq_file_work *work,
                 const void *context)
{
    pq_progress progress = pq_progress_begin(stderr);
    size_t started = 1;

    pool->work = work;
    pool->context = context;
    pool->next = tree->first;
    pool->taken = 0;

    /* The calling thread is the first worker. */
    for (; started < pool->count && started < tree->count; started++)
        pool->threads_in_pool[started].thread =
            pq_thread_start("check", work_on_all, &pool->threads_in_pool[started]);
    for (size_t taken; (taken = work_on_next(&pool->threads_in_pool[0]));)
        pq_progress_show(&progress, label, taken, tree->count);
    for (size_t i = 1; i < started; i++)
        pthread_join(pool->threads_in_pool[i].thread, NULL);
    pq_progress_clear(&progress);
}

void pq_tally_add(pq_tally *sum, const pq_tally *more)
{
    sum->files += more->files;
    sum->objects += more->objects;
    sum->excepted += more->excepted;
    sum->workloads += more->workloads;
    sum->helm_releases += more->helm_releases;
}

pq_tally pq_pool_tally(const pq_pool *pool)
{
    pq_tally sum = {0};

    for (size_t i = 0; i < pool->count; i++)
        pq_tally_add(&sum, &pool->threads_in_pool[i].worker.tally);
    return sum;
}

const char *pq_worker_path(pq_worker *worker, const pq_tree_file *file)
{
    pq_arena_reset(worker->names);
    return pq_tree_path(worker->names, file);
}

pq_file_result *pq_worker_result(pq_worker *worker, pq_tree_file *file)
{
    if (!file->result)
        file->result = PQ_NEW(worker->kept, pq_file_result);
    return file->result;
}

void pq_worker_keep_problem(pq_worker *worker, pq_tree_file *file)
{
    const pq_diagnostic *problem = &worker->scanner.problem;

    pq_worker_result(worker, file)->problem = (pq_diagnostic){
        {pq_tree_path(worker->kept, file), problem->location.line, problem->location.column},
        pq_str_copy(worker->kept, problem->message)};
}
