using System;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>Members that run the same node. The compiler keeps it and its spans from outliving the callback.</summary>
    public readonly unsafe ref struct TaskBatch
    {
        private readonly TaskBinding task;
        private readonly myr_task_batch* batch;
        private readonly bool isCancel;

        internal TaskBatch(TaskBinding task, myr_task_batch* batch, bool isCancel)
        {
            this.task = task;
            this.batch = batch;
            this.isCancel = isCancel;
        }

        public int Count => (int)batch->count;

        public World World => task.World;

        public Population Population => new Population(World, Members->population);

        /// <summary>Where each member is in the columns.</summary>
        public ReadOnlySpan<int> Rows => new ReadOnlySpan<int>(batch->rows, Count);

        /// <summary>Seconds since each was last stepped, or 0 when it has just started.</summary>
        public ReadOnlySpan<float> Dt => new ReadOnlySpan<float>(Running->dt, Count);

        /// <summary>Set a member's to finish its task.</summary>
        public Span<Result> Results => new Span<Result>(Running->results, Count);

        private myr_members* Members => Native.myr_task_members(batch);

        private myr_task_batch* Running
        {
            get
            {
                if (isCancel)
                    throw new MyriadException(Status.Invalid,
                        $"the task '{task.Name}' is being cancelled, so it has no results, times or arguments, and cannot walk");
                return batch;
            }
        }

        public Member Member(int index) => World[Native.myr_members_subject(Members, batch->rows[Index(index)])];

        public Vec3 Position(int index)
        {
            uint row = batch->rows[Index(index)];
            myr_members* members = Members;
            return new Vec3(members->x[row], members->y[row], members->z[row]);
        }

        /// <summary>A column of the game's, or unless the task is thread-safe a declared fact. It is indexed by row.</summary>
        public Span<T> Column<T>(string name) where T : struct
        {
            for (int i = 0; i < task.Columns.Count; i++)
            {
                ColumnSpec column = task.Columns[i];
                if (column.Name != name)
                    continue;
                Plain<T>.CheckColumn(name, column.Type, column.Stride);
                return new Span<T>(batch->columns[i], (int)Members->count);
            }
            return Population.Column<T>(name).AsSpan();
        }

        /// <summary>A number or an amount, for each member of the batch.</summary>
        public ReadOnlySpan<float> Numbers(string argument) => new ReadOnlySpan<float>(Find(argument, ArgumentType.Number)->numbers, Count);

        public ReadOnlySpan<Place> Points(string argument) => new ReadOnlySpan<Place>(Find(argument, ArgumentType.Point)->places, Count);

        public string Text(string argument) => World.Names.Get(Find(argument, ArgumentType.Text)->text);

        /// <summary>What a member keeps while the task runs, which starts as zeros. It must fit in the task's MemorySize.</summary>
        public ref T Memory<T>(int index) where T : struct
        {
            if (Plain<T>.Size > task.MemorySize)
                throw new MyriadException(Status.Invalid,
                    $"{typeof(T).Name} takes {Plain<T>.Size} bytes, and the task '{task.Name}' has a MemorySize of {task.MemorySize}");
            return ref MemoryMarshal.GetReference(new Span<T>(batch->memory[Index(index)], 1));
        }

        /// <summary>From 0 up to 1, fixed by the seed, the member, the tick, the node and <paramref name="draw"/>.</summary>
        public float Random(int index, uint draw = 0) => Native.myr_task_random(batch, Index(index), draw);

        /// <summary>Moves a member as move_to does. Call it at every step. The flags are such as <see cref="Myr.WalkFlagField"/>.</summary>
        public Result Walk(int index, Vec3 to, float within = 0.5f, uint flags = 0, uint material = 0)
        {
            var walk = new myr_walk { to = to, within = within, flags = flags, material = material };
            return Native.myr_task_walk(Running, Index(index), &walk);
        }

        /// <summary>Carries on with the walk that is under way.</summary>
        public Result Walk(int index) => Native.myr_task_walk(Running, Index(index), null);

        private uint Index(int index) => Guard.Index(index, Count, nameof(index));

        private myr_argument* Find(string name, ArgumentType type)
        {
            for (int i = 0; i < task.Arguments.Count; i++)
            {
                ArgumentSpec spec = task.Arguments[i];
                if (spec.Name == name && (spec.Type == ArgumentType.Amount ? ArgumentType.Number : spec.Type) == type)
                    return Running->arguments + i;
            }
            throw new MyriadException(Status.Invalid, $"the task '{task.Name}' has no argument '{name}' of type {type}");
        }
    }
}
