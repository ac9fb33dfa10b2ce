#if defined(_WIN32)
#define _CRT_RAND_S
#endif

#include "inspect/server.h"

#include "base/jobs/threads.h"
#include "base/text.h"

#include <civetweb.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TOKEN_BYTES = 16, LARGEST_BODY = 16 << 20, PATIENCE_SECONDS = 5 };

/* A request holds a thread while its body arrives, so some threads are kept from doing that. */
#define THREADS "64"
enum { MOST_BODY_READERS = 48 };

#if defined(_WIN32)
enum { ADDRESS_IN_USE = 10048 }; /* WSAEADDRINUSE */
#else
enum { ADDRESS_IN_USE = EADDRINUSE };
#endif

typedef enum turn { QUEUED, TAKEN, ANSWERED } turn;

/* It lives on its thread's stack. */
typedef struct waiter {
  myr_exchange exchange;
  turn turn;
  struct waiter *next;
} waiter;

struct myr_server {
  myr_arena arena;
  struct mg_context *context;
  char token[TOKEN_BYTES * 2 + 1], url[96];
  myr_lock lock; /* of all below */
  myr_signal answered;
  waiter *queue;
  uint32_t body_readers;
  bool is_stopping;
  char complaint[200]; /* civetweb's first */
};

static bool make_token(char *token) {
  uint32_t words[TOKEN_BYTES / 4] = {0};
#if defined(_WIN32)
  bool is_random = true;
  for (uint32_t i = 0; i < MYR_COUNT_OF(words); i++)
    is_random &= rand_s(&words[i]) == 0;
#else
  FILE *source = fopen("/dev/urandom", "rb");
  bool is_random = source && fread(words, sizeof words, 1, source) == 1;
  if (source)
    fclose(source);
#endif
  for (size_t i = 0; i < MYR_COUNT_OF(words); i++)
    snprintf(token + i * 8, 9, "%08x", words[i]);
  return is_random;
}

const char *myr_query_text(const myr_exchange *exchange, const char *key, char *text,
                           size_t capacity) {
  if (mg_get_var(exchange->query, strlen(exchange->query), key, text, capacity) < 0)
    *text = 0;
  return text;
}

double myr_query_number(const myr_exchange *exchange, const char *key, double otherwise) {
  char text[48];
  double number;
  bool is_negative = *myr_query_text(exchange, key, text, sizeof text) == '-';
  if (!myr_parse_number(text + is_negative, &number) || number > 1e15)
    return otherwise;
  return is_negative ? -number : number;
}

/* It takes as long for a near miss as for a wild one. */
static bool has_token(const myr_server *server, const myr_exchange *exchange) {
  char given[sizeof server->token] = {0}, difference = 0;
  myr_query_text(exchange, "token", given, sizeof given);
  for (size_t i = 0; i < sizeof given; i++)
    difference = (char)(difference | (given[i] ^ server->token[i]));
  return !difference;
}

/* A page from elsewhere shows in Origin, and one that has rebound its own name to this machine, in
 * Host. */
static bool is_from_here(const struct mg_connection *connection) {
  static const char *const names[] = {"127.0.0.1", "localhost"};
  const char *host = mg_get_header(connection, "Host"),
             *origin = mg_get_header(connection, "Origin");
  bool has_own_host = false, has_own_origin = !origin;
  for (uint32_t i = 0; i < MYR_COUNT_OF(names); i++) {
    char own[48];
    snprintf(own, sizeof own, "http://%s:%d", names[i],
             mg_get_request_info(connection)->server_port);
    has_own_host |= host && strcmp(host, own + strlen("http://")) == 0;
    has_own_origin |= origin && strcmp(origin, own) == 0;
  }
  return has_own_host && has_own_origin;
}

/* To keep a connection, civetweb would wait for the rest of an unread body, however slow. */
static int respond(struct mg_connection *connection, int status, const char *type,
                   const void *bytes, size_t size) {
  bool is_last = status != 200;
  if (is_last)
    mg_disable_connection_keep_alive(connection);
  mg_printf(
      connection,
      "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %llu\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\nReferrer-Policy: "
      "same-origin\r\n%s\r\n",
      status, mg_get_response_code_text(connection, status), type, (unsigned long long)size,
      is_last ? "Connection: close\r\n" : "");
  if (size && strcmp(mg_get_request_info(connection)->request_method, "HEAD") != 0)
    mg_write(connection, bytes, size);
  return status;
}

static int refuse(struct mg_connection *connection, int status, const char *cause) {
  return respond(connection, status, "text/plain; charset=utf-8", cause, strlen(cause));
}

/* mg_read waits to fill its buffer for as long as bytes trickle in. So each call asks for little
 * beside what has come already, and the time is checked between calls. False if that ran out. */
static bool read_body(struct mg_connection *connection, myr_buffer *body) {
  char piece[8192];
  time_t started = time(NULL);
  while (body->size <= LARGEST_BODY && !body->failed) {
    size_t wanted = 1 + body->size / 64;
    int size = mg_read(connection, piece, wanted < sizeof piece ? wanted : sizeof piece);
    if (difftime(time(NULL), started) >= PATIENCE_SECONDS)
      return false;
    if (size <= 0)
      break;
    myr_buffer_add(body, piece, (size_t)size);
  }
  return true;
}

static uint32_t add_body_readers(myr_server *server, int32_t change) {
  myr_lock_take(&server->lock);
  uint32_t count = server->body_readers += (uint32_t)change;
  myr_lock_give(&server->lock);
  return count;
}

/* Gives 0, or the status with which it has refused the request. */
static int receive_body(myr_server *server, struct mg_connection *connection, myr_buffer *body) {
  bool is_too_large = mg_get_request_info(connection)->content_length > LARGEST_BODY;
  bool has_turn = add_body_readers(server, 1) <= MOST_BODY_READERS;
  bool is_in_time = has_turn && !is_too_large && read_body(connection, body);
  add_body_readers(server, -1);
  if (is_too_large || body->size > LARGEST_BODY || body->failed)
    return refuse(connection, 413, "This request is too large.\n");
  if (!has_turn)
    return refuse(connection, 503, "Too many other requests are still arriving. Try again.\n");
  return is_in_time ? 0 : refuse(connection, 408, "This request took too long to arrive.\n");
}

static void wait_a_second(myr_signal *signal, myr_lock *lock) {
#if defined(_WIN32)
  SleepConditionVariableSRW((void *)signal, (void *)lock, 1000, 0);
#else
  struct timespec until = {0};
  timespec_get(&until, TIME_UTC);
  until.tv_sec++;
  pthread_cond_timedwait(signal, lock, &until);
#endif
}

/* False if the game did not get to it: it may be stopped in a debugger. */
static bool wait_for_game(myr_server *server, waiter *w) {
  time_t started = time(NULL);
  myr_lock_take(&server->lock);
  waiter **link = &server->queue;
  while (*link)
    link = &(*link)->next;
  *link = w;
  while (w->turn == TAKEN || (w->turn == QUEUED && !server->is_stopping &&
                              difftime(time(NULL), started) < PATIENCE_SECONDS))
    wait_a_second(&server->answered, &server->lock);
  for (link = &server->queue; *link && *link != w;)
    link = &(*link)->next;
  if (*link)
    *link = w->next;
  myr_lock_give(&server->lock);
  return w->turn == ANSWERED;
}

static int serve_api(myr_server *server, struct mg_connection *connection, waiter *w) {
  myr_exchange *e = &w->exchange;
  int refusal = e->is_post ? receive_body(server, connection, &e->body) : 0;
  if (refusal)
    return refusal;
  if (!wait_for_game(server, w))
    return refuse(connection, 503, "The game is not calling myr_inspector_poll.\n");
  if (e->answer.failed)
    return refuse(connection, 500, "The game is out of memory.\n");
  return respond(connection, e->status,
                 e->is_binary ? "application/octet-stream" : "application/json", e->answer.bytes,
                 e->answer.size);
}

static int serve(struct mg_connection *connection) {
  const struct mg_request_info *request = mg_get_request_info(connection);
  myr_server *server = request->user_data;
  /* These cross threads, which the game's allocator need not allow. */
  waiter w = {.exchange = {.is_post = strcmp(request->request_method, "POST") == 0,
                           .path = request->local_uri ? request->local_uri : "",
                           .query = request->query_string ? request->query_string : "",
                           .body = myr_buffer_make(NULL),
                           .answer = myr_buffer_make(NULL)}};
  if (!is_from_here(connection))
    return refuse(connection, 403,
                  "The inspector answers only its own page, at 127.0.0.1 or localhost.\n");
  if (!has_token(server, &w.exchange))
    return refuse(connection, 403,
                  "Open the whole address that the program printed, with its token. Each run has a "
                  "new one.\n");
  if (!w.exchange.is_post && strcmp(request->request_method, "GET") != 0)
    return refuse(connection, 405, "Only GET and POST are used.\n");
  if (!w.exchange.is_post &&
      (request->content_length > 0 || mg_get_header(connection, "Transfer-Encoding")))
    return refuse(connection, 400, "Only a POST may have a body.\n");
  if (!w.exchange.is_post && strcmp(w.exchange.path, "/") == 0)
    return respond(connection, 200, "text/html; charset=utf-8", myr_page, myr_page_size);
  int status = serve_api(server, connection, &w);
  myr_buffer_free(&w.exchange.body);
  myr_buffer_free(&w.exchange.answer);
  return status;
}

static int note_complaint(const struct mg_connection *connection, const char *message) {
  myr_server *server = mg_get_user_data(mg_get_context(connection));
  myr_lock_take(&server->lock);
  if (!*server->complaint)
    snprintf(server->complaint, sizeof server->complaint, "%s", message);
  myr_lock_give(&server->lock);
  return 1; /* so that civetweb prints nothing */
}

/* civetweb tells of a failure only in words: "cannot bind to ADDRESS: ERRNO (CAUSE)", of which the
 * cause is in the host's language. */
static myr_status fail_to_listen(const myr_server *server, uint32_t port, myr_error *error) {
  const char *colon = strstr(server->complaint, ": ");
  int number = colon ? (int)strtol(colon + 2, NULL, 10) : 0;
  if (number == ADDRESS_IN_USE)
    return myr_fail(error, MYR_SYSTEM_ERROR,
                    "port %u is in use: give another, or 0 to pick a free one", port);
  myr_reason reason = myr_reason_for(number);
  return myr_fail(error, MYR_SYSTEM_ERROR, "cannot listen on 127.0.0.1:%u: %s", port,
                  number ? reason.text : server->complaint);
}

static myr_status listen_on(myr_server *server, uint32_t port, myr_error *error) {
  char address[32];
  snprintf(address, sizeof address, "127.0.0.1:%u", port);
  const char *options[] = {"listening_ports",
                           address,
                           "num_threads",
                           THREADS,
                           "enable_keep_alive",
                           "yes",
                           "keep_alive_timeout_ms",
                           "2000",
                           "request_timeout_ms",
                           "5000",
                           "tcp_nodelay",
                           "1",
                           NULL};
  struct mg_server_port opened;
  if (!make_token(server->token))
    return myr_fail(error, MYR_SYSTEM_ERROR,
                    "the system gave no random bytes for the inspector's token");
  server->context =
      mg_start(&(struct mg_callbacks){.begin_request = serve, .log_message = note_complaint},
               server, options);
  if (!server->context)
    return fail_to_listen(server, port, error);
  if (mg_get_server_ports(server->context, 1, &opened) != 1)
    return myr_fail(error, MYR_SYSTEM_ERROR, "cannot listen on %s", address);
  snprintf(server->url, sizeof server->url, "http://127.0.0.1:%d/?token=%s", opened.port,
           server->token);
  return MYR_OK;
}

myr_status myr_server_start(uint32_t port, myr_server **server, myr_error *error) {
  myr_server *made = *server = MYR_NEW(NULL, myr_server);
  if (!made)
    return myr_fail_memory(error, "the inspector");
  made->lock = (myr_lock)MYR_LOCK_INIT;
  made->answered = (myr_signal)MYR_SIGNAL_INIT;
  myr_status status = listen_on(made, port, error);
  if (status != MYR_OK) {
    myr_server_stop(made);
    *server = NULL;
  }
  return status;
}

void myr_server_stop(myr_server *server) {
  if (!server)
    return;
  myr_lock_take(&server->lock);
  server->is_stopping = true;
  myr_signal_wake_all(&server->answered);
  myr_lock_give(&server->lock);
  if (server->context)
    mg_stop(server->context);
  myr_signal_free(&server->answered);
  myr_lock_free(&server->lock);
  myr_arena_free(&server->arena);
}

const char *myr_server_url(const myr_server *server) {
  return server->url;
}

myr_exchange *myr_server_take(myr_server *server) {
  myr_lock_take(&server->lock);
  waiter *first = server->queue;
  if (first) {
    server->queue = first->next;
    first->turn = TAKEN;
  }
  myr_lock_give(&server->lock);
  return first ? &first->exchange : NULL;
}

void myr_server_give_back(myr_server *server, myr_exchange *exchange) {
  myr_lock_take(&server->lock);
  ((waiter *)exchange)->turn = ANSWERED;
  myr_signal_wake_all(&server->answered);
  myr_lock_give(&server->lock);
}
