/* The server's threads. */
#pragma once

#include <pthread.h>
#include <stdint.h>

/* Runs `body` on a new thread with a stack of 8 MiB. Aborts if the system refuses. */
pthread_t pq_thread_start(const char *name, void *(*body)(void *), void *argument);

void pq_sleep_ms(int64_t milliseconds);
