/* Listening sockets. */
#pragma once

#include "base/diag.h"

/* Listens on HOST:PORT, [IPV6]:PORT, or :PORT for every address. Returns a non-blocking socket, or
 * -1 with the reason, which names `flag`, in `diag`. */
int pq_listen(const char *flag, const char *address, pq_diag *diag);
