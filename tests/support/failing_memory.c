/* Preloaded into a server, makes allocations fail on the threads named "worker". The file that
 * FAILING_MEMORY names holds two int64_t, which the test shares: how many allocations still succeed
 * (negative: all), and how many then fail. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");

static struct {
    _Atomic int64_t successes, failures;
} * plan;

__attribute__((constructor)) static void read_plan(void)
{
    const char *path = getenv("FAILING_MEMORY");
    if (path)
        plan = mmap(NULL, sizeof(*plan), PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
}

static bool should_fail(void)
{
    char thread[16] = "";

    if (!plan || plan->successes < 0 || plan->failures == 0)
        return false;
    prctl(PR_GET_NAME, thread);
    if (strcmp(thread, "worker") != 0)
        return false;
    if (plan->successes > 0) {
        plan->successes--;
        return false;
    }
    plan->failures--;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return should_fail() ? NULL : real_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return should_fail() ? NULL : real_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
    return should_fail() ? NULL : real_realloc(old, size);
}

void *mmap(void *address, size_t length, int protection, int flags, int fd, off_t offset)
{
    if (should_fail())
        return MAP_FAILED;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system call returns the address as a number.
    return (void *)syscall(SYS_mmap, address, length, protection, flags, fd, offset);
}
