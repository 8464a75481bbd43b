/* The floor for `serve`: h2o on one thread, which reads each review over TLS and sends a fixed
 * reply. It takes the baseline's arguments: --listen 127.0.0.1:PORT --tls-cert FILE --tls-key FILE.
 */
#include <arpa/inet.h>
#include <h2o.h>
#include <signal.h>

static h2o_accept_ctx_t accepting;

static int on_request(h2o_handler_t *handler, h2o_req_t *request)
{
    static const char reply[] = "{\"apiVersion\":\"admission.k8s.io/v1\",\"kind\":"
                                "\"AdmissionReview\",\"response\":{\"uid\":\"\",\"allowed\":true}}";

    (void)handler;
    request->res.status = 200;
    request->res.reason = "OK";
    request->res.content_length = sizeof(reply) - 1;
    h2o_send_inline(request, reply, sizeof(reply) - 1);
    return 0;
}

static void on_connection(h2o_socket_t *listener, const char *error)
{
    h2o_socket_t *client = error ? NULL : h2o_evloop_socket_accept(listener);
    if (client)
        h2o_accept(&accepting, client);
}

static int listen_on(const char *address)
{
    struct sockaddr_in local = {.sin_family = AF_INET,
                                .sin_port = htons(strtol(strrchr(address, ':') + 1, NULL, 10)),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    return bind(fd, (struct sockaddr *)&local, sizeof(local)) || listen(fd, SOMAXCONN) ? -1 : fd;
}

int main(int count, char **arguments)
{
    static h2o_globalconf_t config;
    static h2o_context_t context;
    SSL_CTX *tls = SSL_CTX_new(TLS_server_method());
    int fd = count == 7 ? listen_on(arguments[2]) : -1;

    if (fd < 0 || !SSL_CTX_use_certificate_chain_file(tls, arguments[4]) ||
        !SSL_CTX_use_PrivateKey_file(tls, arguments[6], SSL_FILETYPE_PEM))
        return 2;
    signal(SIGPIPE, SIG_IGN);
    /* As in pratique, so that the floor is not higher than it need be. */
    h2o_socket_buffer_prototype._initial_buf.capacity = (size_t)64 * 1024;

    h2o_config_init(&config);
    h2o_hostconf_t *host = h2o_config_register_host(&config, h2o_iovec_init("default", 7), 65535);
    h2o_create_handler(h2o_config_register_path(host, "/", 0), sizeof(h2o_handler_t))->on_req =
        on_request;
    h2o_context_init(&context, h2o_evloop_create(), &config);
    accepting = (h2o_accept_ctx_t){.ctx = &context, .hosts = config.hosts, .ssl_ctx = tls};
    h2o_socket_read_start(h2o_evloop_socket_create(context.loop, fd, H2O_SOCKET_FLAG_DONT_READ),
                          on_connection);
    for (;;)
        h2o_evloop_run(context.loop, INT32_MAX);
}
