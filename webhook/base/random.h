/* Random numbers for jitter and names. Safe on any thread. */
#pragma once

#include <stdint.h>
#include <sys/random.h>

/* Gives 0 if the kernel has no randomness to give, so it must not be used for keys. */
static inline uint32_t pq_random(void)
{
    uint32_t number = 0;
    return getrandom(&number, sizeof number, GRND_NONBLOCK) == sizeof number ? number : 0;
}
