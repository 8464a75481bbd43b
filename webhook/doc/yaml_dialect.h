/* Spellings that kubectl reads and libyaml does not. Each is rewritten within its own line. */
#pragma once

#include "base/str.h"

struct yaml_parser_s;

/* kubectl cuts a stream at `---` before it parses. So a comment may touch the dashes, and each
 * document may start with a byte order mark, as when files were joined. */
pq_str pq_yaml_respell_separators(pq_arena *arena, pq_str text);

/* If the parser of `text` stopped at such a spelling inside a scalar, replaces `text`. Only a
 * parser can find these, since the same characters mean something else in other scalars. */
bool pq_yaml_respell_scalar(pq_arena *arena, const struct yaml_parser_s *parser, pq_str *text);
