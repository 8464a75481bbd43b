#include "base/wrap.h"

#define WIDTH 80

void pq_print_wrapped(FILE *stream, pq_str text, int indent)
{
    size_t column = (size_t)indent;
    pq_str word;

    for (bool more = true; more;) {
        more = pq_str_cut(text, ' ', &word, &text);
        if (!word.len)
            continue;
        if (column > (size_t)indent && column + 1 + word.len > WIDTH) {
            fprintf(stream, "\n%*s", indent, "");
            column = (size_t)indent;
        }
        column +=
            (size_t)fprintf(stream, "%s%.*s", column > (size_t)indent ? " " : "", PQ_FMT(word));
    }
    fputc('\n', stream);
}
