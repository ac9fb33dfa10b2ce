/* Turns Tiled's XML into the tree of its JSON format, leaving out what no reader needs. */
#include "scene/tiled/tiled.h"

#include <expat.h>
#include <string.h>

typedef enum element {
  NO_ELEMENT,
  MAP,
  TILESET,
  TEMPLATE,
  TILE,
  LAYER,
  OBJECT_LAYER,
  IMAGE_LAYER,
  GROUP,
  DATA,
  CHUNK,
  GID,
  OBJECT,
  FLAG,
  OUTLINE,
  DETAIL, /* only its attributes matter */
  PROPERTIES,
  PROPERTY
} element;

#define IN(parent) (1U << (parent))

static const struct rule {
  const char *name;
  uint32_t parents;
  element is;
  const char *list; /* the parent's key for a list of them; NULL if there is only one */
  const char *type;
} rules[] = {{"map", IN(NO_ELEMENT), MAP, NULL, "map"},
             {"tileset", IN(NO_ELEMENT) | IN(TEMPLATE), TILESET, NULL, "tileset"},
             {"template", IN(NO_ELEMENT), TEMPLATE, NULL, "template"},
             {"tileset", IN(MAP), TILESET, "tilesets", NULL},
             {"tile", IN(DATA) | IN(CHUNK), GID, NULL, NULL},
             {"tile", IN(TILESET), TILE, "tiles", NULL},
             {"layer", IN(MAP) | IN(GROUP), LAYER, "layers", "tilelayer"},
             {"objectgroup", IN(MAP) | IN(GROUP), OBJECT_LAYER, "layers", "objectgroup"},
             {"objectgroup", IN(TILE), OBJECT_LAYER, NULL, NULL},
             {"image", IN(TILE), DETAIL, NULL, NULL},
             {"tileoffset", IN(TILESET), DETAIL, NULL, NULL},
             {"grid", IN(TILESET), DETAIL, NULL, NULL},
             {"imagelayer", IN(MAP) | IN(GROUP), IMAGE_LAYER, "layers", "imagelayer"},
             {"group", IN(MAP) | IN(GROUP), GROUP, "layers", "group"},
             {"data", IN(LAYER), DATA, NULL, NULL},
             {"chunk", IN(DATA), CHUNK, "chunks", NULL},
             {"object", IN(OBJECT_LAYER), OBJECT, "objects", NULL},
             {"object", IN(TEMPLATE), OBJECT, NULL, NULL},
             {"point", IN(OBJECT), FLAG, NULL, NULL},
             {"ellipse", IN(OBJECT), FLAG, NULL, NULL},
             {"capsule", IN(OBJECT), FLAG, NULL, NULL},
             {"text", IN(OBJECT), FLAG, NULL, NULL},
             {"polygon", IN(OBJECT), OUTLINE, NULL, NULL},
             {"polyline", IN(OBJECT), OUTLINE, NULL, NULL},
             {"properties", IN(TILE) | IN(LAYER) | IN(OBJECT_LAYER) | IN(GROUP) | IN(OBJECT),
              PROPERTIES, NULL, NULL},
             {"property", IN(PROPERTIES), PROPERTY, "properties", NULL}};

typedef struct open_element {
  element is;
  myr_json *json; /* its parent's, where JSON has no object for it */
} open_element;

typedef struct converter {
  XML_Parser parser;
  myr_arena *arena;
  const myr_source *source;
  myr_error *error;
  myr_status status;
  myr_json *root;
  open_element open[MYR_JSON_MAX_DEPTH + 1];
  uint32_t depth, skipped_depth, values;
  myr_buffer text; /* of the innermost element */
  uint32_t text_offset;
} converter;

#define REJECT(c, offset, ...) myr_fail_at((c)->source, offset, (c)->error, __VA_ARGS__)
#define SPACE " \t\n"

static uint32_t here(const converter *c) {
  XML_Index index = XML_GetCurrentByteIndex(c->parser);
  return (uint32_t)(index < 0 || (size_t)index > c->source->length ? c->source->length
                                                                   : (size_t)index);
}

static myr_status add(converter *c, myr_json *parent, const char *key, myr_json_type type,
                      uint32_t offset, myr_json **added) {
  if (++c->values > MYR_JSON_MAX_VALUES)
    return REJECT(c, offset, "more values than the limit of %d", MYR_JSON_MAX_VALUES);
  if (key && myr_json_get(parent, key))
    return REJECT(c, offset, "'%.200s' is repeated", key);
  myr_json *value = *added = myr_json_new(c->arena, type);
  if (value)
    *value = (myr_json){.type = type, .offset = offset, .key_offset = offset, .key = key};
  if (!value || (parent && !myr_json_append(c->arena, parent, value)))
    return myr_fail_memory(c->error, "a map");
  return MYR_OK;
}

/* Gives what follows the number, or NULL if there is none. */
static const char *take_number(const char *text, double *number) {
  bool is_negative = *text == '-';
  text += is_negative || *text == '+';
  size_t length = myr_parse_number(text, number);
  *number = is_negative ? -*number : *number;
  return length ? text + length : NULL;
}

static bool is_numeric(const char *attribute) {
  static const char *const names[] = {"x",        "y",         "width",      "height",   "id",
                                      "gid",      "offsetx",   "offsety",    "rotation", "infinite",
                                      "firstgid", "tilewidth", "tileheight", "tilecount"};
  for (uint32_t i = 0; i < MYR_COUNT_OF(names); i++)
    if (strcmp(names[i], attribute) == 0)
      return true;
  return false;
}

/* Expat gives attributes in the order written, but not their places. `quote` is in the tag before
 * the next one. A number that is not one stays text, for its reader to reject. */
static myr_status add_attributes(converter *c, myr_json *json, const char **attributes) {
  const char *quote = c->source->text + here(c);
  for (; *attributes; attributes += 2) {
    quote += strcspn(quote + 1, "\"'") + 1;
    myr_json *value;
    const char *key = myr_arena_string(c->arena, attributes[0]);
    if (!key)
      return myr_fail_memory(c->error, "a map");
    MYR_TRY(add(c, json, key, MYR_JSON_STRING, (uint32_t)(quote - c->source->text), &value));
    quote = strchr(quote + 1, *quote);
    const char *text = attributes[1];
    const char *end = is_numeric(key) ? take_number(text + strspn(text, SPACE), &value->number) : 0;
    if (end && !end[strspn(end, SPACE)])
      value->type = MYR_JSON_NUMBER;
    else if (!(value->text = myr_arena_string(c->arena, text)))
      return myr_fail_memory(c->error, "a map");
  }
  return MYR_OK;
}

static const char *attribute(const char **attributes, const char *name, const char *otherwise) {
  for (; *attributes; attributes += 2)
    if (strcmp(*attributes, name) == 0)
      return attributes[1];
  return otherwise;
}

static myr_status add_outline(converter *c, myr_json *object, const char *key, const char *points) {
  myr_json *list, *point, *x, *y;
  MYR_TRY(add(c, object, key, MYR_JSON_ARRAY, here(c), &list));
  while (*(points += strspn(points, SPACE))) {
    MYR_TRY(add(c, list, NULL, MYR_JSON_OBJECT, list->offset, &point));
    MYR_TRY(add(c, point, "x", MYR_JSON_NUMBER, list->offset, &x));
    MYR_TRY(add(c, point, "y", MYR_JSON_NUMBER, list->offset, &y));
    points = take_number(points, &x->number);
    points = points && *points == ',' ? take_number(points + 1, &y->number) : NULL;
    if (!points)
      return REJECT(c, list->offset, "'points' must be pairs such as \"0,0 16,-8.5\"");
  }
  return MYR_OK;
}

/* As CSV, which takes a fortieth of the memory of a value for each. */
static myr_status add_gid(converter *c, const char *gid) {
  if (!*gid || gid[strspn(gid, "0123456789")])
    return REJECT(c, here(c), "'gid' must be a whole number");
  myr_buffer_add_text(&c->text, gid);
  myr_buffer_add_text(&c->text, ",");
  return MYR_OK;
}

static myr_status add_object(converter *c, const struct rule *rule, myr_json **json) {
  myr_json *parent = *json, *list = rule->list ? myr_json_get(parent, rule->list) : NULL, *type;
  if (rule->list && (!list || list->type != MYR_JSON_ARRAY))
    MYR_TRY(add(c, parent, rule->list, MYR_JSON_ARRAY, here(c), &list));
  MYR_TRY(add(c, list ? list : parent, list || !parent ? NULL : rule->name, MYR_JSON_OBJECT,
              here(c), json));
  c->root = parent ? c->root : *json;
  if (rule->type) {
    MYR_TRY(add(c, *json, "type", MYR_JSON_STRING, here(c), &type));
    type->text = rule->type;
  }
  return MYR_OK;
}

static bool holds_text(element is) {
  return is == DATA || is == CHUNK || is == PROPERTY;
}

static myr_status open_known(converter *c, const struct rule *rule, const char **attributes) {
  open_element *opened = &c->open[++c->depth];
  myr_json *flag;
  *opened = (open_element){rule->is, opened[-1].json};
  if (holds_text(rule->is)) {
    c->text.size = 0;
    c->text_offset = here(c);
  }
  switch (rule->is) {
  case PROPERTIES: return MYR_OK;
  case GID: return add_gid(c, attribute(attributes, "gid", "0"));
  case OUTLINE:
    return add_outline(c, opened->json, rule->name, attribute(attributes, "points", ""));
  case FLAG:
    MYR_TRY(add(c, opened->json, rule->name, MYR_JSON_BOOLEAN, here(c), &flag));
    flag->number = 1;
    return MYR_OK;
  case DATA: return add_attributes(c, opened->json, attributes);
  default:
    MYR_TRY(add_object(c, rule, &opened->json));
    return add_attributes(c, opened->json, attributes);
  }
}

static myr_status open_any(converter *c, const char *name, const char **attributes) {
  if (c->depth + c->skipped_depth == MYR_JSON_MAX_DEPTH)
    return REJECT(c, here(c), "nested deeper than the limit of %d levels", MYR_JSON_MAX_DEPTH);
  for (uint32_t i = 0; !c->skipped_depth && i < MYR_COUNT_OF(rules); i++)
    if (rules[i].parents & IN(c->open[c->depth].is) && strcmp(rules[i].name, name) == 0)
      return open_known(c, &rules[i], attributes);
  if (!c->depth)
    return REJECT(c, here(c), "this is not a Tiled file: it starts with <%.200s>", name);
  c->skipped_depth++;
  return MYR_OK;
}

static myr_status close_known(converter *c) {
  open_element closed = c->open[c->depth--];
  bool is_property = closed.is == PROPERTY;
  myr_json *value;
  if (!holds_text(closed.is) || myr_json_get(closed.json, is_property ? "value" : "chunks"))
    return MYR_OK;
  MYR_TRY(
      add(c, closed.json, is_property ? "value" : "data", MYR_JSON_STRING, c->text_offset, &value));
  value->text = myr_arena_text(c->arena, c->text.bytes, c->text.size);
  return value->text && !c->text.failed ? MYR_OK : myr_fail_memory(c->error, "a map");
}

static void stop_unless_ok(converter *c, myr_status status) {
  c->status = status;
  if (status != MYR_OK)
    XML_StopParser(c->parser, XML_FALSE);
}

/* Expat may call a handler once more after it has been stopped. */
static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
  converter *c = context;
  if (c->status == MYR_OK)
    stop_unless_ok(c, open_any(c, name, attributes));
}

static void XMLCALL on_end(void *context, const char *name) {
  converter *c = context;
  (void)name;
  if (c->skipped_depth)
    c->skipped_depth--;
  else if (c->status == MYR_OK)
    stop_unless_ok(c, close_known(c));
}

static void XMLCALL on_text(void *context, const char *text, int length) {
  converter *c = context;
  if (c->skipped_depth || !holds_text(c->open[c->depth].is))
    return;
  c->text_offset = c->text.size ? c->text_offset : here(c);
  myr_buffer_add(&c->text, text, (size_t)length);
}

/* Old maps name a DTD, which is never fetched. Without declarations nothing can expand. */
static void XMLCALL on_doctype(void *context, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
  converter *c = context;
  (void)name;
  (void)system_id;
  (void)public_id;
  if (has_declarations)
    stop_unless_ok(c, REJECT(c, here(c),
                             "a DOCTYPE may not declare entities or anything else; Tiled never "
                             "writes one that does"));
}

static myr_status convert(converter *c) {
  XML_SetUserData(c->parser, c);
  XML_SetElementHandler(c->parser, on_start, on_end);
  XML_SetCharacterDataHandler(c->parser, on_text);
  XML_SetStartDoctypeDeclHandler(c->parser, on_doctype);
  if (XML_Parse(c->parser, c->source->text, (int)c->source->length, XML_TRUE) == XML_STATUS_OK ||
      c->status != MYR_OK)
    return c->status;
  enum XML_Error code = XML_GetErrorCode(c->parser);
  if (code == XML_ERROR_NO_MEMORY)
    return myr_fail_memory(c->error, "a map");
  return REJECT(c, here(c), "this is not valid XML: %s",
                code == XML_ERROR_NO_ELEMENTS ? "the file ends too soon" : XML_ErrorString(code));
}

myr_status myr_tiled_parse_xml(myr_arena *arena, const myr_source *source, myr_json **root,
                               myr_error *error) {
  /* The text is UTF-8 by now, whatever its first line says. */
  converter c = {.parser = XML_ParserCreate("UTF-8"),
                 .arena = arena,
                 .source = source,
                 .error = error,
                 .text = myr_buffer_make(&arena->allocator)};
  if (!c.parser)
    return myr_fail_memory(error, "a map");
  myr_status status = convert(&c);
  XML_ParserFree(c.parser);
  myr_buffer_free(&c.text);
  *root = c.root;
  return status;
}
