/* Runs a fuzz target on every file of a folder, so that CI replays the inputs without libFuzzer. */
#include "base/file.h"
#include "support/fuzz.h"

#include <glob.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    pq_arena *arena = pq_arena_new(0);
    pq_diag diag = {.arena = arena};
    glob_t inputs;

    if (count != 2 || glob(pq_str_format(arena, "%s/*", arguments[1]).ptr, 0, NULL, &inputs)) {
        fputs("give one folder that holds inputs\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < inputs.gl_pathc; i++) {
        pq_str bytes;
        if (!pq_file_read(arena, inputs.gl_pathv[i], &bytes, &diag))
            break;
        fprintf(stderr, "%s\n", inputs.gl_pathv[i]);
        /* An exact copy, so that reading past its end is caught. */
        uint8_t *exact = memcpy(pq_alloc(bytes.len), bytes.ptr, bytes.len);
        LLVMFuzzerTestOneInput(exact, bytes.len);
        free(exact);
    }
    pq_diag_print(&diag, stderr);
    globfree(&inputs);
    pq_arena_free(arena);
    return diag.errors ? 1 : 0;
}
