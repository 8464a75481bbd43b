/* The entry point of a fuzz target, which libFuzzer or replay.c calls. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
