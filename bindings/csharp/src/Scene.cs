using System.Collections.Generic;
using Myriad.Raw;

namespace Myriad
{
    public partial class SceneDef
    {
        /// <summary>What the file does not set, such as the threads.</summary>
        public WorldDef World { get; set; }

        /// <summary>The game's, for every brain in the scene.</summary>
        public IList<TaskDef> Tasks { get; } = new List<TaskDef>();

        /// <summary>The game's, for every population and actor.</summary>
        public IList<ColumnSpec> Columns { get; } = new List<ColumnSpec>();

        /// <summary>If given, it supplies the scene and all that it names, and no file is opened.</summary>
        public ReadFile Read { get; set; }
    }

    /// <summary>A world made from a scene file, with the file's timed events.</summary>
    public sealed unsafe class Scene : World
    {
        private myr_scene* scene;

        public Scene(SceneDef def) : base(Guard.NotNull(def, nameof(def)).World, new Opener { Def = def }.Open) { }

        /// <summary>Ticks a second.</summary>
        public double TickRate => Keep(Native.myr_scene_tick_rate(ScenePointer));

        private myr_scene* ScenePointer => Pointer != null ? scene : null;

        /// <summary>Issues the events that are due, and runs one tick of the scene's rate.</summary>
        public void Step()
        {
            myr_error error;
            EnterStep();
            Status status = Native.myr_scene_step(scene, &error);
            Leave();
            MyriadException.Check(status, &error);
        }

        /// <summary>The bit of a key that the scene's links or doors name, or 0.</summary>
        public uint Key(string name)
        {
            fixed (byte* text = Utf8.Encode(name))
                return Keep(Native.myr_scene_key(ScenePointer, text));
        }

        internal override void DestroyWorld(myr_world* world) => Native.myr_scene_destroy(scene);

        private sealed class Opener
        {
            public SceneDef Def;

            public myr_world* Open(World owner, myr_world_def* world, Scratch scratch)
            {
                using (var reader = new FileReader(Def.Read))
                {
                    myr_scene_def raw = Def.PlainFields(scratch);
                    raw.world = world;
                    raw.columns = ColumnSpec.ToRaw(Def.Columns, scratch, out raw.column_count);
                    raw.tasks = owner.Bind(Def.Tasks, Def.Columns, null, scratch, out raw.task_count);
                    raw.read_file = reader.Function;
                    raw.read_context = reader.Context;
                    myr_scene* opened;
                    myr_error error;
                    reader.Check(Native.myr_scene_open(&raw, &opened, &error), &error);
                    ((Scene)owner).scene = opened;
                    return Native.myr_scene_world(opened);
                }
            }
        }
    }
}
