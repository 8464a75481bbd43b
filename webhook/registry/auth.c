#include "registry/auth.h"

#include "base/parse.h"
#include "doc/json.h"

#define TOKEN_BYTES PQ_LETTERS PQ_DIGITS "!#$%&'*+-.^_`|~"
#define TOKEN_SIZE_LIMIT 32768
#define DEFAULT_LIFETIME_SECONDS 60  /* the specification's default, and its least */
#define LONGEST_LIFETIME_SECONDS 300 /* so that a changed login soon counts */
#define EXPIRY_MARGIN_SECONDS 10

/* Takes a parameter's value off the text: a quoted string, or all up to the next comma. */
static pq_str take_value(pq_arena *arena, pq_str *rest)
{
    pq_buf value = {.arena = arena};
    bool is_quoted = pq_str_skip(rest, "\"");
    size_t at = 0;

    for (; at < rest->len && rest->ptr[at] != (is_quoted ? '"' : ','); at++) {
        at += is_quoted && rest->ptr[at] == '\\' && at + 1 < rest->len;
        pq_buf_add_byte(&value, rest->ptr[at]);
    }
    *rest = pq_str_slice(*rest, at + 1, rest->len);
    return pq_str_trim(pq_buf_text(&value));
}

/* The header is a list of words. A word before `=` is a parameter, and any other starts a
 * challenge. */
pq_challenge pq_challenge_parse(pq_arena *arena, pq_str header)
{
    pq_challenge challenge = {0};
    bool in_bearer = false;

    while (true) {
        pq_str_span(&header, " \t,");
        pq_str word = pq_str_lower(arena, pq_str_span(&header, TOKEN_BYTES));
        if (!word.len)
            return challenge;
        pq_str_span(&header, " \t");
        if (!pq_str_skip(&header, "=")) {
            in_bearer = pq_str_is(word, "bearer") && challenge.type != PQ_BEARER_CHALLENGE;
            if (in_bearer)
                challenge.type = PQ_BEARER_CHALLENGE;
            else if (pq_str_is(word, "basic") && challenge.type == PQ_NO_CHALLENGE)
                challenge.type = PQ_BASIC_CHALLENGE;
            continue;
        }
        pq_str_span(&header, " \t");
        pq_str value = take_value(arena, &header);
        if (in_bearer && pq_str_is(word, "realm"))
            challenge.realm = value;
        else if (in_bearer && pq_str_is(word, "service"))
            challenge.service = value;
        else if (in_bearer && pq_str_is(word, "scope"))
            challenge.scope = value;
    }
}

static pq_authorization bearer(pq_arena *arena, pq_str token, int64_t seconds)
{
    if (!token.len || token.len > TOKEN_SIZE_LIMIT || !pq_fits_header(token))
        return (pq_authorization){0};
    return (pq_authorization){pq_str_format(arena, "Bearer %.*s", PQ_FMT(token)), seconds * 1000};
}

static pq_authorization basic(pq_arena *arena, const pq_registry_login *login)
{
    if (!login->user.len && !login->password.len)
        return (pq_authorization){0};
    pq_str pair = pq_str_format(arena, "%.*s:%.*s", PQ_FMT(login->user), PQ_FMT(login->password));
    return (pq_authorization){pq_str_format(arena, "Basic %s", pq_base64_encode(arena, pair).ptr),
                              (int64_t)DEFAULT_LIFETIME_SECONDS * 1000};
}

pq_authorization pq_authorization_direct(pq_arena *arena, const pq_challenge *challenge,
                                         const pq_registry_login *login)
{
    return challenge->type == PQ_BASIC_CHALLENGE
               ? basic(arena, login)
               : bearer(arena, login->access_token, DEFAULT_LIFETIME_SECONDS);
}

static void add_parameter(pq_buf *form, const char *name, pq_str value)
{
    if (!value.len)
        return;
    pq_buf_format(form, "%s%s=", form->len ? "&" : "", name);
    pq_url_add(form, value);
}

pq_http_request pq_token_request(pq_arena *arena, const pq_challenge *challenge, pq_str repository,
                                 const pq_registry_login *login)
{
    pq_http_request request = {.url = challenge->realm};
    pq_buf form = {.arena = arena};

    add_parameter(&form, "service", challenge->service);
    add_parameter(&form, "scope",
                  challenge->scope.len
                      ? challenge->scope
                      : pq_str_format(arena, "repository:%.*s:pull", PQ_FMT(repository)));
    if (login->refresh_token.len) {
        add_parameter(&form, "grant_type", PQ_STR("refresh_token"));
        add_parameter(&form, "client_id", PQ_STR("pratique"));
        add_parameter(&form, "refresh_token", login->refresh_token);
        request.method = "POST"; /* whose default content type is that of a form */
        request.body = pq_buf_text(&form);
        return request;
    }
    bool has_query = pq_str_find_byte(challenge->realm, '?') != PQ_NOT_FOUND;
    request.url = pq_str_format(arena, "%.*s%c%s", PQ_FMT(challenge->realm), has_query ? '&' : '?',
                                pq_buf_text(&form).ptr);
    pq_str password = basic(arena, login).header;
    if (password.len)
        PQ_PUSH(arena, request.headers, pq_str_format(arena, "Authorization: %s", password.ptr));
    return request;
}

pq_authorization pq_token_parse(pq_arena *arena, pq_str body)
{
    const pq_value *answer = pq_json_read(arena, body, NULL);
    const pq_value *expiry = pq_get(answer, "expires_in");
    pq_str token = pq_text(pq_get(answer, "token"));
    int64_t seconds = pq_is(expiry, PQ_INT) ? expiry->integer : 0;

    if (seconds < DEFAULT_LIFETIME_SECONDS)
        seconds = DEFAULT_LIFETIME_SECONDS;
    if (seconds > LONGEST_LIFETIME_SECONDS)
        seconds = LONGEST_LIFETIME_SECONDS;
    return bearer(arena, token.len ? token : pq_text(pq_get(answer, "access_token")),
                  seconds - EXPIRY_MARGIN_SECONDS);
}
