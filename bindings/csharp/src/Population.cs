using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    public unsafe partial class PopulationDef
    {
        public Brain Brain { get; set; }

        public IList<TaskDef> Tasks { get; } = new List<TaskDef>();

        public IList<ColumnSpec> Columns { get; } = new List<ColumnSpec>();

        /// <summary>Where slots 0, 1, ... spawn, in place of <see cref="Spawn"/>.</summary>
        public IList<Placement> Placements { get; } = new List<Placement>();

        /// <summary>If there are any, they replace <see cref="Spawn"/> and its heights.</summary>
        public IList<SpawnArea> SpawnAreas { get; } = new List<SpawnArea>();

        /// <summary>These replace the initial values of numbers that the brain declares.</summary>
        public IDictionary<string, Trait> Facts { get; } = new Dictionary<string, Trait>();

        internal myr_population_def ToRaw(World world, Scratch scratch)
        {
            myr_population_def raw = PlainFields(scratch);
            raw.brain = (myr_brain*)scratch.Borrow(Brain);
            raw.columns = ColumnSpec.ToRaw(Columns, scratch, out raw.column_count);
            raw.tasks = world.Bind(Tasks, Columns, Name, scratch, out raw.task_count);
            raw.placements = (Placement*)scratch.List(Placements, each => each, out raw.placement_count);
            raw.spawn_areas = (SpawnArea*)scratch.List(SpawnAreas, each => each, out uint areas);
            raw.spawn_area_count = (UIntPtr)areas;
            raw.facts = (myr_starting_fact*)scratch.List(new List<string>(Facts.Keys),
                name => new myr_starting_fact { name = scratch.Text(name), value = Facts[name].ToRaw(scratch) }, out raw.fact_count);
            return raw;
        }
    }

    /// <summary>A population of one that brains can name, with an actor's defaults.</summary>
    public sealed unsafe class ActorDef : PopulationDef
    {
        public ActorDef() : base(Defaults()) { }

        private static myr_population_def Defaults()
        {
            myr_population_def raw;
            Native.myr_actor_def_init(&raw, (UIntPtr)sizeof(myr_population_def));
            return raw;
        }
    }

    /// <summary>A population's id, with its world. The live members are rows 0 to <see cref="Count"/> - 1 of its columns.</summary>
    public readonly unsafe struct Population : IEquatable<Population>
    {
        private readonly World world;

        internal Population(World world, PopulationId id)
        {
            this.world = world;
            Id = id;
        }

        public World World => world ?? throw new MyriadException(Status.Stale, "this is no population, but the default of its type");

        public PopulationId Id { get; }

        public string Name => World.Keep(World.Names.Get(Info.name));

        /// <summary>Of those who are alive.</summary>
        public int Count => World.Keep((int)Members->count);

        public int Requested => (int)Info.requested;

        public int Capacity => (int)Info.capacity;

        public bool IsPaused => Info.is_paused;

        public bool IsEnabled => Info.is_enabled;

        public ReadOnlyColumn<float> X => View(Members->x);

        public ReadOnlyColumn<float> Y => View(Members->y);

        public ReadOnlyColumn<float> Z => View(Members->z);

        /// <summary>Radians from +x towards +z.</summary>
        public ReadOnlyColumn<float> Heading => View(Members->heading);

        private myr_population_info Info
        {
            get
            {
                myr_population_info info;
                World.Check(Native.myr_population_inspect(World.Pointer, Id, &info, (UIntPtr)sizeof(myr_population_info)));
                return info;
            }
        }

        private myr_members* Members
        {
            get
            {
                myr_members* members = Native.myr_population_members(World.Pointer, Id);
                myr_population_info info;
                if (members == null) // This call gives the cause.
                    World.Check(Native.myr_population_inspect(World.Pointer, Id, &info, (UIntPtr)sizeof(myr_population_info)));
                return members;
            }
        }

        /// <summary>Whoever is in a row now.</summary>
        public Member this[int row] => World[Native.myr_members_subject(Members, Guard.Index(row, Count, nameof(row)))];

        public static bool operator ==(Population a, Population b) => a.Equals(b);

        public static bool operator !=(Population a, Population b) => !a.Equals(b);

        /// <summary>Any column: a built-in one such as "vx" or "gait", a declared fact, or the game's.</summary>
        public ReadOnlyColumn<T> Read<T>(string name) where T : struct => Find<T>(name, false);

        /// <summary>A declared fact or a column of the game's, to write as well.</summary>
        public Column<T> Column<T>(string name) where T : struct => new Column<T>(Find<T>(name, true));

        /// <summary>Writes who is in each row, as far as there is room, and returns how many.</summary>
        public int CopySubjects(Span<Subject> subjects)
        {
            fixed (Subject* items = &MemoryMarshal.GetReference(subjects))
                return World.Keep((int)Native.myr_population_subjects(Members->world, Id, items, (uint)subjects.Length));
        }

        /// <summary>The same for what each is doing, as a number for <see cref="LabelName"/>.</summary>
        public int CopyLabels(Span<uint> labels)
        {
            fixed (uint* items = &MemoryMarshal.GetReference(labels))
                return World.Keep((int)Native.myr_population_labels(Members->world, Id, items, (uint)labels.Length));
        }

        /// <summary>The name of a state or a task, or null past the last.</summary>
        public string LabelName(uint label)
        {
            myr_program* program = Info.program;
            return program == null ? null : World.Keep(World.Names.Get(Native.myr_program_label(program, label)));
        }

        /// <summary>
        /// Writes each row's transform, as far as there is room, and returns how many. The default is a 4 by 4 matrix, column by
        /// column.
        /// </summary>
        public int CopyTransforms(Span<float> instances, TransformDef def = null)
        {
            myr_transform_def raw;
            Native.myr_transform_def_init(&raw, (UIntPtr)sizeof(myr_transform_def));
            if (def != null)
                raw = def.Raw;
            int numbers = raw.layout == TransformLayout.Matrix3x4 ? 12 : raw.layout == TransformLayout.PositionQuaternion ? 7 : 16;
            long size = numbers * sizeof(float);
            long stride = raw.stride == Myr.Automatic ? size : Math.Max(raw.stride, size), bytes = (long)instances.Length * sizeof(float);
            uint capacity = bytes < size ? 0 : (uint)((bytes - size) / stride + 1), count;
            fixed (float* floats = &MemoryMarshal.GetReference(instances))
                World.Check(World.AllowPartial(Native.myr_population_transforms(World.Pointer, Id, &raw, floats, capacity, &count)));
            return (int)count;
        }

        /// <summary>With no placement, it spawns as the definition says. It takes commands at once, and appears in a later tick.</summary>
        public Member Spawn(Placement? placement = null)
        {
            Placement value = placement.GetValueOrDefault();
            Subject subject;
            World.Check(Native.myr_population_spawn(World.Pointer, Id, placement == null ? null : &value, &subject));
            return World[subject];
        }

        public Member Spawn(Vec3 position) => Spawn(new Placement(position));

        /// <summary><paramref name="subjects"/> gets their ids, unless it is empty.</summary>
        public void Spawn(ReadOnlySpan<Vec3> positions, Span<Subject> subjects = default)
        {
            if (!subjects.IsEmpty)
                Guard.Length(subjects.Length, positions.Length, nameof(subjects));
            fixed (Vec3* points = &MemoryMarshal.GetReference(positions))
            fixed (Subject* ids = &MemoryMarshal.GetReference(subjects))
                World.Check(
                    Native.myr_population_spawn_many(World.Pointer, Id, points, (uint)positions.Length, subjects.IsEmpty ? null : ids));
        }

        public void SpawnWave(Wave wave)
        {
            myr_wave raw = Guard.NotNull(wave, nameof(wave)).Raw;
            if (wave.Shape == WaveShape.Usual && (wave.From != Vector3.Zero || wave.To != Vector3.Zero || wave.Radius != 0))
                throw new ArgumentException("A wave with From, To or Radius needs a Shape: Box, Line or Ring", nameof(wave));
            World.Check(Native.myr_population_spawn_wave(World.Pointer, Id, &raw));
        }

        public void Resize(int count) => World.Check(Native.myr_population_resize(World.Pointer, Id, Guard.Count(count, nameof(count))));

        public void Pause(bool paused = true) => World.Check(Native.myr_population_pause(World.Pointer, Id, paused));

        /// <summary>Disabling retires every member.</summary>
        public void Enable(bool enabled = true) => World.Check(Native.myr_population_enable(World.Pointer, Id, enabled));

        /// <summary>NaN goes back to the brain's default.</summary>
        public void SetParameter(string name, float value)
        {
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_population_set_parameter(World.Pointer, Id, text, value));
        }

        /// <summary>Reloads or replaces it. Members stay in the nodes that both brains have.</summary>
        public void SetBrain(Brain brain) =>
            World.Check(
                Guard.NotNull(brain, nameof(brain)).Keep(Native.myr_population_set_brain(World.Pointer, Id, (myr_brain*)brain.Handle)));

        /// <summary>With HostMoves, sets the positions of all the live members, by row and at once.</summary>
        public void SetPositions(ReadOnlySpan<Vec3> positions)
        {
            fixed (Vec3* points = &MemoryMarshal.GetReference(positions))
                World.Check(Native.myr_population_set_positions(World.Pointer, Id, points, (uint)positions.Length));
        }

        /// <summary>For <see cref="World.SetFacts{T}"/> and <see cref="World.GetFacts{T}"/>. It stays good through reloads.</summary>
        public FactId FindFact(string name)
        {
            FactId fact;
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_population_find_fact(World.Pointer, Id, text, &fact, null));
            return fact;
        }

        /// <summary>Cancels its members' tasks, and frees it at once.</summary>
        public void Remove() => World.Remove(this);

        public bool Equals(Population other) => world == other.world && Id == other.Id;

        public override bool Equals(object obj) => obj is Population && Equals((Population)obj);

        public override int GetHashCode() => Id.GetHashCode();

        private ReadOnlyColumn<float> View(float* data) => new ReadOnlyColumn<float>(World, data, Members->count);

        private ReadOnlyColumn<T> Find<T>(string name, bool toWrite) where T : struct
        {
            myr_column_info info;
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_population_find_column(World.Pointer, Id, text, &info, (UIntPtr)sizeof(myr_column_info)));
            Plain<T>.CheckColumn(name, info.type, info.stride);
            if (toWrite && !info.is_writable)
                throw new MyriadException(Status.Invalid, $"the column '{name}' is built in, and can only be read");
            return new ReadOnlyColumn<T>(World, info.data, info.count);
        }
    }
}
