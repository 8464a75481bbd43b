#include "base/thread.h"

#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The default follows `ulimit -s`, which may be too small for the deepest document that we accept.
 */
#define STACK_SIZE (8 * PQ_MIB)

pthread_t pq_thread_start(const char *name, void *(*body)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int error = pthread_create(&thread, &attributes, body, argument);
    pthread_attr_destroy(&attributes);
    if (error) {
        fprintf(stderr, "pratique: cannot start a thread: %s\n", strerror(error));
        abort();
    }
    pthread_setname_np(thread, name);
    return thread;
}

void pq_sleep_ms(int64_t milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}
