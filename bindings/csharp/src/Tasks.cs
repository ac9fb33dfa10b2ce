using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    public delegate void TaskCallback(TaskBatch batch);

    public partial class TaskDef
    {
        /// <summary>Runs when the node is entered.</summary>
        public TaskCallback Start { get; set; }

        /// <summary>Runs straight after the start, and then after each of a member's decisions.</summary>
        public TaskCallback Step { get; set; }

        /// <summary>Runs once, if the task is stopped before it finishes.</summary>
        public TaskCallback Cancel { get; set; }

        public IList<ArgumentSpec> Arguments { get; } = new List<ArgumentSpec>();
    }

    /// <summary>A key that a brain may set on the task's node. One with no default is required.</summary>
    public sealed unsafe class ArgumentSpec
    {
        private float? number;
        private string text;
        private string[] choices;

        private ArgumentSpec(string name, ArgumentType type)
        {
            Name = Guard.NotNull(name, nameof(name));
            Type = type;
        }

        public string Name { get; }

        public ArgumentType Type { get; }

        public static ArgumentSpec Number(string name, float? byDefault = null) =>
            new ArgumentSpec(name, ArgumentType.Number) { number = byDefault };

        /// <summary>A number that is never negative.</summary>
        public static ArgumentSpec Amount(string name, float? byDefault = null) =>
            new ArgumentSpec(name, ArgumentType.Amount) { number = byDefault };

        /// <summary>Its default is the name of a point, such as "target".</summary>
        public static ArgumentSpec Point(string name, string byDefault = null) =>
            new ArgumentSpec(name, ArgumentType.Point) { text = byDefault };

        /// <summary>With no choices, any text is allowed.</summary>
        public static ArgumentSpec Text(string name, string byDefault = null, params string[] choices) =>
            new ArgumentSpec(name, ArgumentType.Text) { text = byDefault, choices = (string[])choices?.Clone() };

        internal myr_argument_spec ToRaw(Scratch scratch)
        {
            int count = choices?.Length ?? 0;
            var list = (byte**)scratch.Take((count + 1) * sizeof(byte*));
            for (int i = 0; i < count; i++)
                list[i] = scratch.Text(Guard.NotNull(choices[i], nameof(choices)));
            list[count] = null;
            return new myr_argument_spec
            {
                name = scratch.Text(Name),
                type = Type,
                required = number == null && text == null,
                number = number.GetValueOrDefault(),
                text = scratch.Text(text),
                choices = count > 0 ? list : null,
            };
        }
    }

    /// <summary>A task as one world was given it. Later changes to its definition do not reach this.</summary>
    internal sealed unsafe class TaskBinding : CallbackTarget
    {
        private static readonly myr_task_fn OnStart = RunStart, OnStep = RunStep, OnCancel = RunCancel;

        private readonly TaskCallback start, step, cancel;

        public TaskBinding(World world, TaskDef def, IList<ColumnSpec> columns, string population)
        {
            World = world;
            Population = population;
            Name = def.Name;
            MemorySize = def.MemorySize;
            Arguments = new List<ArgumentSpec>(def.Arguments);
            Columns = new List<ColumnSpec>(columns);
            start = def.Start;
            step = def.Step;
            cancel = def.Cancel;
        }

        public World World { get; }

        /// <summary>The name of the one that it serves, or null for all those of a scene.</summary>
        public string Population { get; }

        public string Name { get; }

        public uint MemorySize { get; }

        public List<ArgumentSpec> Arguments { get; }

        public List<ColumnSpec> Columns { get; }

        public myr_task_def ToRaw(TaskDef def, Scratch scratch)
        {
            myr_task_def raw = def.PlainFields(scratch);
            raw.start = start == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(OnStart);
            raw.step = step == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(OnStep);
            raw.cancel = cancel == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(OnCancel);
            raw.context = Context;
            raw.arguments = (myr_argument_spec*)scratch.List(Arguments, each => each.ToRaw(scratch), out raw.argument_count);
            return raw;
        }

        [MonoPInvokeCallback(typeof(myr_task_fn))]
        private static void RunStart(myr_task_batch* batch)
        {
            if (Find(batch->context) is TaskBinding task)
                task.Run(task.start, batch);
        }

        [MonoPInvokeCallback(typeof(myr_task_fn))]
        private static void RunStep(myr_task_batch* batch)
        {
            if (Find(batch->context) is TaskBinding task)
                task.Run(task.step, batch);
        }

        [MonoPInvokeCallback(typeof(myr_task_fn))]
        private static void RunCancel(myr_task_batch* batch)
        {
            if (Find(batch->context) is TaskBinding task)
                task.Run(task.cancel, batch, true);
        }

        private void Run(TaskCallback callback, myr_task_batch* batch, bool isCancel = false)
        {
            try
            {
                callback(new TaskBatch(this, batch, isCancel));
            }
            catch (Exception e)
            {
                World.TaskThrew(e);
                // A cancel has no result, and may come between steps, when this would fail the next one.
                if (!isCancel)
                    Native.myr_task_fail(batch, null);
            }
        }
    }
}
