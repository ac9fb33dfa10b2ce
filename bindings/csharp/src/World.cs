using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using Myriad.Raw;

namespace Myriad
{
    public unsafe partial class WorldDef
    {
        /// <summary>It is copied. With none, the world is an endless plane.</summary>
        public Terrain Terrain { get; set; }

        /// <summary>It counts the thread that steps. No result depends on it.</summary>
        public int Threads { get; set; } = 1;

        /// <summary>Caps a tick, in place of the defaults.</summary>
        public IDictionary<Work, uint> Budgets { get; } = new Dictionary<Work, uint>();

        internal myr_world_def ToRaw(Scratch scratch)
        {
            myr_world_def raw = PlainFields(scratch);
            raw.terrain = (myr_terrain*)scratch.Borrow(Terrain);
            foreach (KeyValuePair<Work, uint> budget in Budgets)
                raw.budgets[Guard.Index((int)budget.Key, Myr.WorkSlots, nameof(Budgets))] = budget.Value;
            return raw;
        }
    }

    /// <summary>Owns populations, and runs their ticks. Use it from one thread at a time.</summary>
    public unsafe partial class World : NativeObject
    {
        private static readonly myr_world_def_clock_fn OnClock = Clock;

        private readonly List<TaskBinding> tasks = new List<TaskBinding>();
        private readonly uint* epoch;
        private readonly int gameStateSize;
        private readonly Terrain terrain;
        private myr_pool* pool;
        private bool mayCallTasks;
        private Exception thrown;

        public World(WorldDef def = null) : this(def, Create) { }

        internal World(WorldDef def, Maker make)
        {
            def = def ?? new WorldDef();
            using (var scratch = new Scratch())
            {
                try
                {
                    myr_world_def raw = def.ToRaw(scratch);
                    raw.allocator = Heap.Allocator;
                    raw.clock = Marshal.GetFunctionPointerForDelegate(OnClock);
                    if (def.Threads != 1)
                        raw.jobs = StartThreads(Guard.Count(def.Threads, nameof(def.Threads)));
                    myr_world* world = make(this, &raw, scratch);
                    Own(world);
                    epoch = Native.myr_world_epoch(world);
                }
                catch
                {
                    FreeParts();
                    throw;
                }
            }
            gameStateSize = (int)def.GameStateSize;
            terrain = new Terrain(this);
        }

        internal delegate myr_world* Maker(World owner, myr_world_def* def, Scratch scratch);

        public ulong TickCount => Keep(Native.myr_world_tick_count(Pointer));

        public double Seconds => Keep(Native.myr_world_seconds(Pointer));

        public ulong Seed => Keep(Native.myr_world_seed(Pointer));

        public Stats Stats => Keep(*Native.myr_world_stats(Pointer));

        /// <summary>The world's own copy, which needs no disposing; or null.</summary>
        public Terrain Terrain => Keep(Native.myr_world_terrain(Pointer) == null) ? null : terrain;

        /// <summary>The game's own bytes, which are hashed, saved and rolled back with the world.</summary>
        public Span<byte> GameState
        {
            get
            {
                void* state = Native.myr_world_game_state(Pointer);
                Check(state == null && gameStateSize > 0 ? Status.Busy : Status.Ok);
                Span<byte> bytes = Heap.SpanOf<byte>(state, gameStateSize);
                GC.KeepAlive(this);
                return bytes;
            }
        }

        /// <summary>Those of the last tick, in order.</summary>
        public WorldEvents Events => new WorldEvents(this);

        internal myr_world* Pointer => (myr_world*)Handle;

        internal uint Epoch => IsDisposed ? throw new ObjectDisposedException(GetType().Name) : *epoch;

        /// <summary>Counts the calls that replace the events.</summary>
        internal int Steps { get; private set; }

        internal Names Names { get; } = new Names();

        internal List<WorldAttachment> Attachments { get; } = new List<WorldAttachment>();

        public Member this[Subject subject] => new Member(this, subject);

        /// <summary>Runs one tick. If a task throws, the tick still runs to its end, and this then throws that exception.</summary>
        public void Step(double dt)
        {
            Status status = Native.myr_world_step(EnterStep(), dt);
            Leave();
            Check(status);
        }

        /// <summary>Covers all that ticks and commands change. It visits the whole world.</summary>
        public ulong Hash() => Keep(Native.myr_world_hash(Pointer));

        public void ResetStats()
        {
            Native.myr_world_reset_stats(Pointer);
            GC.KeepAlive(this);
        }

        public uint Budget(Work work) => Keep(Native.myr_world_budget(Pointer, work));

        public void SetBudget(Work work, uint cap) => Check(Native.myr_world_set_budget(Pointer, work, cap));

        public void SetLevel(Level level) =>
            Check(Guard.NotNull(level, nameof(level)).Keep(Native.myr_world_set_level(Idle("change its level"), (myr_level*)level.Handle)));

        /// <summary>Its members spawn as ticks run. Add the actors that its brain names first.</summary>
        public Population AddPopulation(PopulationDef def) => Add(def, null);

        /// <summary>The actor exists at once.</summary>
        public Member AddActor(ActorDef def, Vec3 position) => Add(def, position)[0];

        public Population? FindPopulation(string name)
        {
            PopulationId id;
            fixed (byte* text = Utf8.Encode(name))
                id = Native.myr_world_find_population(Pointer, text);
            return Keep(id) == default(PopulationId) ? (Population?)null : new Population(this, id);
        }

        /// <summary>Writes those who are in a circle, as far as there is room, and returns how many it wrote.</summary>
        public int FindNear(AreaQuery query, Span<Found> found)
        {
            myr_area_query raw = Guard.NotNull(query, nameof(query)).Raw;
            uint count;
            myr_error error;
            Status status;
            fixed (Found* items = &MemoryMarshal.GetReference(found))
                status = Native.myr_world_find_near(Pointer, &raw, items, (uint)found.Length, &count, &error);
            MyriadException.Check(AllowPartial(status), &error);
            return Keep((int)count);
        }

        /// <summary>The same for the box between two opposite corners.</summary>
        public int FindInBox(Vec3 from, Vec3 to, Span<Found> found, uint categories = Myr.AllCategories)
        {
            uint count;
            myr_error error;
            Status status;
            fixed (Found* items = &MemoryMarshal.GetReference(found))
                status = Native.myr_world_find_in_box(Pointer, from, to, categories, items, (uint)found.Length, &count, &error);
            MyriadException.Check(AllowPartial(status), &error);
            return Keep((int)count);
        }

        /// <summary>Traces one member's decisions from now on, or with <c>default</c> nobody's.</summary>
        public void Watch(Subject subject) => Check(Native.myr_world_watch(Pointer, subject));

        /// <summary>Says why the watched member last changed state, or else why it has not.</summary>
        public string Explain()
        {
            var bytes = new byte[(int)Native.myr_world_explain(Pointer, null, UIntPtr.Zero) + 1];
            fixed (byte* text = bytes)
            {
                Native.myr_world_explain(Pointer, text, (UIntPtr)bytes.Length);
                return Keep(Utf8.Decode(text));
            }
        }

        internal static uint? Optional(uint number) => number == Myr.None ? (uint?)null : number;

        /// <summary>C tells worlds apart by their addresses, and a disposed world may hand its own on to the next.</summary>
        internal static T Vouch<T>(World owner, T id) => owner?.IsDisposed == true ? throw new ObjectDisposedException(nameof(World)) : id;

        internal static Status AllowPartial(Status status) => status == Status.Partial ? Status.Ok : status;

        internal void Check(Status status)
        {
            if (status != Status.Ok)
                MyriadException.Check(status, Native.myr_world_error(Pointer));
            GC.KeepAlive(this);
        }

        internal void RefuseInTask(string what)
        {
            if (mayCallTasks)
                throw new MyriadException(Status.Busy, $"a world cannot {what} from its own task");
        }

        /// <summary>The pointer, for a call that a task may not make.</summary>
        internal myr_world* Idle(string what)
        {
            RefuseInTask(what);
            return Pointer;
        }

        /// <summary>Comes before each call that may run tasks, and <see cref="Leave"/> straight after.</summary>
        internal myr_world* Enter(string what)
        {
            myr_world* world = Idle(what);
            mayCallTasks = true;
            return world;
        }

        internal myr_world* EnterStep(string what = "be stepped")
        {
            myr_world* world = Enter(what);
            Steps++;
            return world;
        }

        internal void Leave()
        {
            mayCallTasks = false;
            Exception first = thrown;
            thrown = null;
            if (first != null)
                ExceptionDispatchInfo.Capture(first).Throw();
        }

        internal void TaskThrew(Exception exception) => Interlocked.CompareExchange(ref thrown, exception, null);

        internal myr_task_def* Bind(IList<TaskDef> defs, IList<ColumnSpec> columns, string population, Scratch scratch, out uint count) =>
            (myr_task_def*)scratch.List(defs, def =>
            {
                var task = new TaskBinding(this, def, columns, population);
                tasks.Add(task);
                return task.ToRaw(def, scratch);
            }, out count);

        internal void Remove(Population population)
        {
            string name = population.Name;
            Status status = Native.myr_world_remove_population(Enter("remove a population"), population.Id);
            if (status == Status.Ok)
                Unbind(0, task => task.Population == name);
            Leave();
            Check(status);
        }

        internal override void CheckDisposable() => RefuseInTask("be disposed");

        internal sealed override void Destroy(void* pointer, bool disposing)
        {
            if (disposing)
                Attachments.FindAll(each => each is Snapshot).ForEach(snapshot => snapshot.Dispose());
            mayCallTasks = true;
            DestroyWorld((myr_world*)pointer);
            FreeParts();
            if (!disposing)
                thrown = null;
            Leave();
        }

        internal virtual void DestroyWorld(myr_world* world) => Native.myr_world_destroy(world);

        [MonoPInvokeCallback(typeof(myr_world_def_clock_fn))]
        private static double Clock(void* context) => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        private static myr_world* Create(World owner, myr_world_def* def, Scratch scratch)
        {
            myr_world* world;
            myr_error error;
            MyriadException.Check(Native.myr_world_create(def, &world, &error), &error);
            return world;
        }

        private myr_jobs StartThreads(uint count)
        {
            myr_pool* made;
            myr_error error;
            MyriadException.Check(Native.myr_pool_create(count, null, &made, &error), &error);
            pool = made;
            return Native.myr_pool_jobs(pool);
        }

        private Population Add(PopulationDef def, Vec3? actorAt)
        {
            myr_world* world = Idle("add a population");
            int bound = tasks.Count;
            using (var scratch = new Scratch())
            {
                try
                {
                    myr_population_def raw = Guard.NotNull(def, nameof(def)).ToRaw(this, scratch);
                    PopulationId id;
                    if (actorAt == null)
                    {
                        Check(Native.myr_world_add_population(world, &raw, &id));
                        return new Population(this, id);
                    }
                    Subject actor;
                    Check(Native.myr_world_add_actor(world, &raw, actorAt.Value, &actor));
                    return this[actor].Population;
                }
                catch
                {
                    Unbind(bound, task => true);
                    throw;
                }
            }
        }

        private void Unbind(int first, Predicate<TaskBinding> isDone)
        {
            for (int i = tasks.Count - 1; i >= first; i--)
            {
                if (!isDone(tasks[i]))
                    continue;
                tasks[i].Dispose();
                tasks.RemoveAt(i);
            }
        }

        private void FreeParts()
        {
            Native.myr_pool_destroy(pool);
            pool = null;
            Unbind(0, task => true);
        }
    }
}
