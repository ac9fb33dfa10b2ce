/* A recording: played, sought and asked why. Chunks whose checksum is 0 are unpacked in the input,
 * and are sealed and compressed on their way to the file. */
#include "mutate.h"
#include "worlds.h"

#include "base/hash.h"
#include "replay/recording.h"

#include <zstd.h>

enum { RECORDED_TICKS = 8, MOST_STEPS = 12 };

typedef struct chunk {
  myr_chunk_header head;
  byte_span content;
} chunk;

/* Moves `*at` past the chunk. */
static bool take_chunk(const uint8_t *bytes, size_t size, size_t *at, chunk *c) {
  if (*at + sizeof c->head > size)
    return false;
  memcpy(&c->head, bytes + *at, sizeof c->head);
  c->content = (byte_span){*at + sizeof c->head, c->head.stored_size};
  if (c->content.size > size - c->content.start)
    return false;
  *at = c->content.start + c->content.size;
  return true;
}

static void add_packed(myr_buffer *file, myr_chunk_header head, const uint8_t *content) {
  size_t size = head.stored_size, room = ZSTD_compressBound(size);
  char *plain = malloc(size + room), *packed = plain + size;
  REQUIRE(plain);
  memcpy(plain, content, size);
  if (head.type == MYR_CHUNK_KEYFRAME)
    seal_save(plain, size);
  head.stored_size = ZSTD_compress(packed, room, plain, size, -20);
  head.checksum = myr_crc32(&head, offsetof(myr_chunk_header, checksum));
  myr_buffer_add(file, &head, sizeof head);
  myr_buffer_add(file, packed, head.stored_size);
  free(plain);
}

static void write_recording(const char *path, const uint8_t *bytes, size_t size) {
  myr_buffer file = myr_buffer_make(NULL);
  myr_recording_header header;
  size_t at = 0;
  chunk c;
  if (size >= sizeof header) {
    memcpy(&header, bytes, sizeof header);
    if (!header.checksum)
      header.checksum = myr_crc32(&header, offsetof(myr_recording_header, checksum));
    myr_buffer_add(&file, &header, sizeof header);
    at = sizeof header;
  }
  for (size_t next = at; take_chunk(bytes, size, &next, &c) && !c.head.checksum; at = next)
    add_packed(&file, c.head, bytes + c.content.start);
  myr_buffer_add(&file, bytes + at, size - at);
  write_path(path, file.bytes, file.size);
  myr_buffer_free(&file);
}

static void use(myr_replay *replay) {
  myr_replay_info info;
  myr_error error = {0};
  uint64_t tick;
  char reason[200];
  myr_replay_inspect(replay, &info, sizeof info);
  REQUIRE(info.first_tick <= info.last_tick);
  myr_status status = MYR_OK;
  for (uint32_t i = 0; i < MOST_STEPS && status != MYR_ENDED; i++) {
    status = myr_replay_step(replay, &error);
    if (look_at(myr_replay_world(replay)) > 100)
      return;
  }
  accepted(myr_replay_seek(replay, info.first_tick + 2, &error), &error);
  myr_world *world = myr_replay_world(replay);
  myr_replay_explain(replay, somebody(world), (myr_question)(myr_world_hash(world) % 2), &tick,
                     reason, sizeof reason, &error);
  accepted(myr_recording_check(&replay->recording, &error), &error);
}

static void run(const uint8_t *bytes, size_t size) {
  file_path path = in_folder("input");
  myr_world_def def = small_world_def();
  myr_replay *replay;
  myr_error error = {0};
  write_recording(path.text, bytes, size);
  if (accepted(myr_replay_open(path.text, &def, &replay, &error), &error))
    use(replay);
  myr_replay_destroy(replay);
}

/* ---- Mutations ---- */

static byte_span choose_record(const draft *input, byte_span journal) {
  byte_span chosen = {journal.start, 0};
  myr_record_header head;
  size_t at = journal.start, end = journal.start + journal.size;
  for (size_t count = 0; at + sizeof head <= end; at += sizeof head + head.size) {
    memcpy(&head, input->bytes + at, sizeof head);
    if (head.size > end - at - sizeof head)
      break;
    if (one_in(++count))
      chosen = (byte_span){at, sizeof head + head.size};
  }
  return chosen;
}

static void mutate_journal(draft *input, byte_span journal) {
  byte_span record = choose_record(input, journal), other = choose_record(input, journal);
  uint8_t *at = input->bytes + record.start;
  if (!record.size)
    return;
  byte_span data = {record.start + sizeof(myr_record_header),
                    record.size - sizeof(myr_record_header)};
  switch (choose(10)) {
  case 0: replace(input, record, "", 0); break;
  case 1:
  case 2: replace(input, (byte_span){other.start, 0}, at, record.size); break;
  case 3: *at = (uint8_t)choose(MYR_INPUT_SWEEP + 1); break;
  case 4:
  case 5: mutate_item(at, offsetof(myr_record_header, size), sizeof(uint32_t)); break;
  case 6:
    memcpy(at + offsetof(myr_record_header, size), &(uint64_t){mutate_span(input, data)},
           sizeof(uint64_t));
    break;
  default: mutate_item(input->bytes + data.start, data.size, data.size < 4 ? 1 : 4);
  }
}

static void mutate(draft *input) {
  chunk c, chosen = {0};
  size_t count = 0, before = input->size;
  for (size_t at = sizeof(myr_recording_header); take_chunk(input->bytes, input->size, &at, &c);)
    if ((c.head.type == MYR_CHUNK_TICKS || one_in(3)) && one_in(++count))
      chosen = c;
  if (!count)
    return;
  if (one_in(12))
    mutate_item(one_in(2) ? (uint8_t *)&chosen.head.tick : (uint8_t *)&chosen.head.type, 4, 4);
  else if (chosen.head.type == MYR_CHUNK_KEYFRAME)
    mutate_save(input, chosen.content);
  else
    mutate_journal(input, chosen.content);
  chosen.head.size = chosen.head.stored_size = chosen.content.size + input->size - before;
  memcpy(input->bytes + chosen.content.start - sizeof c.head, &chosen.head, sizeof c.head);
}

/* ---- Seeds ---- */

/* A tick with no hashes cannot diverge by its state, so a changed one plays on. */
static void add_without_hashes(myr_buffer *seed, const myr_buffer *journal) {
  myr_record_header head;
  for (size_t at = 0; at < journal->size; at += sizeof head + head.size) {
    memcpy(&head, journal->bytes + at, sizeof head);
    myr_record_header kept = head;
    kept.size = head.type == MYR_INPUT_TICKED ? 0 : head.size;
    myr_buffer_add(seed, &kept, sizeof kept);
    myr_buffer_add(seed, journal->bytes + at + sizeof head, kept.size);
  }
}

static void add_unpacked_seed(const myr_buffer *file) {
  myr_buffer seed = myr_buffer_make(NULL), plain = myr_buffer_make(NULL);
  chunk c;
  myr_buffer_add(&seed, file->bytes, offsetof(myr_recording_header, checksum));
  myr_buffer_add(&seed, &(uint32_t){0}, sizeof(uint32_t));
  for (size_t at = seed.size; take_chunk((const uint8_t *)file->bytes, file->size, &at, &c);) {
    size_t start = seed.size;
    plain.size = 0;
    myr_buffer_extend(&plain, c.head.size);
    ZSTD_decompress(plain.bytes, plain.size, file->bytes + c.content.start, c.content.size);
    myr_buffer_extend(&seed, sizeof c.head);
    if (c.head.type == MYR_CHUNK_TICKS) {
      add_without_hashes(&seed, &plain);
    } else {
      if (c.head.type == MYR_CHUNK_KEYFRAME)
        unseal_save(plain.bytes, plain.size);
      myr_buffer_add(&seed, plain.bytes, plain.size);
    }
    c.head.size = c.head.stored_size = seed.size - start - sizeof c.head;
    c.head.checksum = 0;
    memcpy(seed.bytes + start, &c.head, sizeof c.head);
  }
  add_seed(seed.bytes, seed.size);
  myr_buffer_free(&seed);
  myr_buffer_free(&plain);
}

static void give_rarer_inputs(myr_world *world) {
  myr_brain *brain;
  myr_error error = {0};
  require_ok(myr_brain_load_file(in_folder("thinker.brain.json").text, NULL, &brain, &error),
             &error);
  myr_population_set_brain(world, myr_member_population(world, somebody(world)), brain);
  myr_brain_destroy(brain);
  myr_world_set_budget(world, MYR_WORK_RAYS, 3);
  change_level(world);
}

static void record(myr_scene *scene) {
  file_path path = in_folder("input");
  bool is_fresh = !myr_world_tick_count(myr_scene_world(scene));
  myr_recorder_def def = {.size = sizeof def, .path = path.text, .keyframe_interval = 600};
  myr_recorder *recorder;
  myr_error error = {0};
  require_ok(myr_recorder_open(myr_scene_world(scene), &def, &recorder, &error), &error);
  for (uint32_t tick = 0; tick < RECORDED_TICKS; tick++) {
    give_commands(myr_scene_world(scene));
    if (tick == RECORDED_TICKS / 2)
      give_rarer_inputs(myr_scene_world(scene));
    require_ok(myr_scene_step(scene, &error), &error);
  }
  require_ok(myr_recorder_close(recorder, &error), &error);
  myr_scene_destroy(scene);
  myr_buffer file = read_path(path.text);
  if (is_fresh)
    add_seed(file.bytes, file.size);
  add_unpacked_seed(&file);
  myr_buffer_free(&file);
}

static void make_seeds(void) {
  record(open_seed_scene("yard.scene.json", hosted_world_def(), 2));
  record(open_seed_scene("diggers.scene.json", small_world_def(), 0));
  record(open_seed_scene("diggers.scene.json", hosted_world_def(), 1));
  record(open_seed_scene("birds.scene.json", hosted_world_def(), 10));
  record(open_level_scene(small_world_def(), 2));
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate};
