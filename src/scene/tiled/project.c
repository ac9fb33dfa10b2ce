/* Tiled's project file. A map holds only the properties that differ from their class's defaults,
 * and the defaults are here. */
#include "scene/files.h"

#include <string.h>
#if defined(_WIN32)
#include <io.h>
#else
#include <dirent.h>
#include <sys/stat.h>
#endif

#define ENDING ".tiled-project"

enum { MOST_FOLDERS_UP = 16, LONGEST_NAME = 260 };

typedef struct finding {
  char name[LONGEST_NAME]; /* the first in order of bytes, so that every system agrees */
  uint32_t count;
  uint64_t device, node; /* of the folder that was searched last */
  bool is_at_root;
} finding;

static void consider(finding *found, const char *name) {
  size_t length = strlen(name);
  if (length < sizeof ENDING || length >= LONGEST_NAME || *name == '.' ||
      !myr_equal_in_any_case(name + length - strlen(ENDING), ENDING))
    return;
  if (!found->count++ || strcmp(name, found->name) < 0)
    memcpy(found->name, name, length + 1);
}

/* Looks in the folder that holds `file`. */
static myr_status look_beside(myr_tiled_map *map, const char *file, finding *found) {
#if defined(_WIN32)
  const char *pattern = myr_path_beside(map->arena, file, "*" ENDING);
  if (!pattern)
    return myr_tiled_no_memory(map);
  struct _finddata_t entry;
  intptr_t search = _findfirst(pattern, &entry);
  for (bool has_more = search != -1; has_more; has_more = _findnext(search, &entry) == 0)
    consider(found, entry.name);
  if (search != -1)
    _findclose(search);
#else
  const char *path = myr_path_beside(map->arena, file, ".");
  if (!path)
    return myr_tiled_no_memory(map);
  struct stat info = {0};
  found->is_at_root = stat(path, &info) != 0 || ((uint64_t)info.st_dev == found->device &&
                                                 (uint64_t)info.st_ino == found->node);
  found->device = (uint64_t)info.st_dev;
  found->node = (uint64_t)info.st_ino;
  DIR *folder = found->is_at_root ? NULL : opendir(path);
  for (const struct dirent *entry; folder && (entry = readdir(folder));)
    consider(found, entry->d_name);
  if (folder)
    closedir(folder);
#endif
  return MYR_OK;
}

static bool is_used_as(const myr_json *type, const char *use) {
  MYR_JSON_EACH(item, myr_json_get(type, "useAs")) {
    if (item->text && strcmp(item->text, use) == 0)
      return true;
  }
  return !myr_json_get(type, "useAs");
}

static myr_status list_classes(myr_tiled_map *map, const myr_json *project) {
  static const char *const uses[] = {"tile", "layer", "object"};
  MYR_JSON_EACH(type, myr_json_get(project, "propertyTypes")) {
    const myr_json *name = myr_json_get(type, "name");
    for (uint32_t use = 0; name && name->text && use < MYR_TILED_CLASS_USES; use++)
      if (is_used_as(type, uses[use]) &&
          !myr_tiled_add_once(
              map, &map->classes[use],
              (myr_json){.key = name->text, .first = myr_json_get(type, "members")}))
        return myr_tiled_no_memory(map);
  }
  return MYR_OK;
}

myr_status myr_tiled_read_project(myr_tiled_map *map, const char *path) {
  myr_tiled_file *file;
  map->has_sought_project = true;
  MYR_TRY(myr_tiled_open_path(map, path, map->files->root, "project", &file));
  if (file->failure)
    return myr_fail(map->in.error, MYR_INVALID, "cannot load the project: %s", file->failure);
  return list_classes(map, file->root);
}

/* A game that supplies the files has no folders to look in, so its scene must name the project. */
static myr_status seek_project(myr_tiled_map *map) {
  const char *beside = map->files->source.name;
  const myr_json *root = map->files->root;
  finding found = {0};
  map->has_sought_project = true;
  if (map->scene && map->scene->read_file)
    return MYR_OK;
  for (uint32_t up = 0; !found.count && !found.is_at_root && up <= MOST_FOLDERS_UP; up++) {
    MYR_TRY(look_beside(map, beside, &found));
    if (!(beside = myr_path_beside(map->arena, beside, found.count ? found.name : "../")))
      return myr_tiled_no_memory(map);
  }
  if (!found.count)
    return MYR_OK;
  myr_tiled_file *file;
  MYR_TRY(myr_tiled_open_path(map, beside, root, "project", &file));
  if (file->failure)
    myr_tiled_warn(map, beside, root, "classes get no defaults, as the project cannot be read: %s",
                   file->failure);
  else if (found.count > 1)
    myr_tiled_warn(map, beside, root,
                   "of several projects, '%.300s' is used; a scene's \"project\" names another",
                   beside);
  return file->failure ? MYR_OK : list_classes(map, file->root);
}

myr_status myr_tiled_class_defaults(myr_tiled_map *map, const char *name, myr_tiled_class_use use,
                                    const myr_json **defaults) {
  if (*name && !map->has_sought_project)
    MYR_TRY(seek_project(map));
  const myr_json *found = *name ? myr_json_get(&map->classes[use], name) : NULL;
  *defaults = found ? found->first : NULL;
  return MYR_OK;
}
