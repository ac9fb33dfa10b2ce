/* The HTTP server. Its threads check each request and then wait, in a queue, for the game's thread
 * to answer it. Only they read from or write to a socket, so no client can hold the game up. */
#ifndef MYR_INSPECT_SERVER_H
#define MYR_INSPECT_SERVER_H

#include "base/buffer.h"
#include "base/error.h"

typedef struct myr_server myr_server;

typedef struct myr_exchange {
  bool is_post;
  const char *path, *query;
  myr_buffer body;
  /* The answer: */
  int status;
  bool is_binary; /* or else JSON */
  myr_buffer answer;
} myr_exchange;

myr_status myr_server_start(uint32_t port, myr_server **server, myr_error *error);
void myr_server_stop(myr_server *server);
const char *myr_server_url(const myr_server *server);

/* The request that has waited longest, or NULL. Fill in its answer, and then give it back. */
myr_exchange *myr_server_take(myr_server *server);
void myr_server_give_back(myr_server *server, myr_exchange *exchange);

/* The value of a key of the query, or "" if it has none that fits. */
const char *myr_query_text(const myr_exchange *exchange, const char *key, char *text,
                           size_t capacity);
double myr_query_number(const myr_exchange *exchange, const char *key, double otherwise);

/* The page, which the build makes from web/. */
extern const unsigned char myr_page[];
extern const size_t myr_page_size;

#endif
