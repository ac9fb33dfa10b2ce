#include "report/json_writer.h"

#include "base/text.h"

#include <float.h>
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

static bool values_start_lines(const myr_json_writer *json) {
  return json->layout == MYR_JSON_INDENTED
             ? json->depth > 0
             : json->layout == MYR_JSON_OUTER_LINES && json->depth == 1;
}

static void start_line(myr_buffer *out, uint32_t depth) {
  myr_buffer_add_text(out, "\n");
  for (uint32_t i = 0; i < depth; i++)
    myr_buffer_add_text(out, "  ");
}

static void put_key(myr_json_writer *json, const char *key) {
  myr_buffer_add_text(json->out, json->has_value ? "," : "");
  if (values_start_lines(json))
    start_line(json->out, json->depth);
  else if (json->has_value)
    myr_buffer_add_text(json->out, " ");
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
  if (values_start_lines(json) && (json->has_value || json->depth == 1))
    start_line(json->out, json->depth - 1);
  json->depth--;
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

void myr_put_digits(myr_json_writer *json, const char *key, double number, int digits) {
  char written[48];
  myr_text text = myr_text_make(written, sizeof written);
  myr_text_add(&text, "%.*g", digits, number);
  bool is_finite = fabs(number) <= DBL_MAX; /* MinGW's isfinite warns of a double */
  put_raw(json, key, is_finite ? written : "null");
}

void myr_put_number(myr_json_writer *json, const char *key, double number) {
  myr_put_digits(json, key, number, 9);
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
