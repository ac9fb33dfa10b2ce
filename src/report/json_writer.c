#include "report/json_writer.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void put_quoted(myr_buffer *out, const char *text) {
  myr_buffer_add(out, "\"", 1);
  for (; *text; text++) {
    char escape[8] = {'\\', *text};
    size_t control = myr_control_size(text);
    text += control == 2;
    if (control)
      snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*text);
    myr_buffer_add_text(out, control || *text == '"' || *text == '\\' ? escape : escape + 1);
  }
  myr_buffer_add(out, "\"", 1);
}

/* The outermost object's keys each start a line. */
static void put_key(myr_json_writer *json, const char *key) {
  myr_buffer_add_text(json->out, json->has_value ? "," : "");
  myr_buffer_add_text(json->out, json->depth == 1 ? "\n  " : json->has_value ? " " : "");
  if (key) {
    put_quoted(json->out, key);
    myr_buffer_add_text(json->out, ": ");
  }
  json->has_value = true;
}

static void put_raw(myr_json_writer *json, const char *key, const char *text) {
  put_key(json, key);
  myr_buffer_add_text(json->out, text);
}

static void open_with(myr_json_writer *json, const char *key, const char *bracket) {
  put_raw(json, key, bracket);
  json->depth++;
  json->has_value = false;
}

static void close_with(myr_json_writer *json, const char *bracket) {
  myr_buffer_add_text(json->out, --json->depth ? "" : "\n");
  myr_buffer_add_text(json->out, bracket);
  myr_buffer_add_text(json->out, json->depth ? "" : "\n");
  json->has_value = true;
}

void myr_put_object(myr_json_writer *json, const char *key) {
  open_with(json, key, "{");
}

void myr_end_object(myr_json_writer *json) {
  close_with(json, "}");
}

void myr_put_list(myr_json_writer *json, const char *key) {
  open_with(json, key, "[");
}

void myr_end_list(myr_json_writer *json) {
  close_with(json, "]");
}

void myr_put_text(myr_json_writer *json, const char *key, const char *text) {
  put_raw(json, key, text ? "" : "null");
  if (text)
    put_quoted(json->out, text);
}

void myr_put_number(myr_json_writer *json, const char *key, double number) {
  char text[48] = "null";
  if (isfinite(number))
    snprintf(text, sizeof text, "%.9g", number);
  char *point = text + strspn(text, "-0123456789");
  if (isfinite(number) && *point &&
      *point != 'e') { /* the locale's, which may take several bytes */
    const char *fraction = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
  }
  put_raw(json, key, text);
}

void myr_put_whole(myr_json_writer *json, const char *key, uint64_t number) {
  char text[24];
  snprintf(text, sizeof text, "%llu", (unsigned long long)number);
  put_raw(json, key, text);
}

void myr_put_flag(myr_json_writer *json, const char *key, bool flag) {
  put_raw(json, key, flag ? "true" : "false");
}

void myr_put_point(myr_json_writer *json, const char *key, myr_vec3 point) {
  if (isnan(point.x)) {
    put_raw(json, key, "null");
    return;
  }
  myr_put_list(json, key);
  myr_put_number(json, NULL, point.x);
  myr_put_number(json, NULL, point.y);
  myr_put_number(json, NULL, point.z);
  myr_end_list(json);
}
