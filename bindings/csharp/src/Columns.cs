using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>The game's own data for each member. One that is named after a fact holds that fact.</summary>
    public sealed unsafe class ColumnSpec
    {
        private byte[] initial;

        private ColumnSpec() { }

        public string Name { get; private set; }

        public ColumnType Type { get; private set; }

        internal uint Stride { get; private set; }

        /// <summary>
        /// Takes float, int, <see cref="Vec3"/>, <see cref="Subject"/>, or a struct with no references and no padding.
        /// By default a new member gets the fact's initial value, NaN for a parameter, or zeros.
        /// </summary>
        public static ColumnSpec Of<T>(string name, T? initial = null) where T : struct => new ColumnSpec
        {
            Name = Guard.NotNull(name, nameof(name)),
            Type = Plain<T>.Type,
            Stride = (uint)Plain<T>.Size,
            initial = initial.HasValue ? MemoryMarshal.AsBytes(new Span<T>(new[] { initial.Value })).ToArray() : null,
        };

        internal static myr_column_spec* ToRaw(IList<ColumnSpec> columns, Scratch scratch, out uint count) =>
            (myr_column_spec*)scratch.List(columns, each => new myr_column_spec
            {
                name = scratch.Text(each.Name),
                type = each.Type,
                byte_size = each.Type == ColumnType.Bytes ? each.Stride : 0,
                initial = scratch.Copy<byte>(each.initial),
            }, out count);
    }

    /// <summary>
    /// A value for each live member, by row, with no copy. Rows move, so using it after a step, a load or a restore throws.
    /// </summary>
    public readonly unsafe struct ReadOnlyColumn<T> where T : struct
    {
        private readonly World world;
        private readonly void* data;
        private readonly int length;
        private readonly uint epoch;

        internal ReadOnlyColumn(World world, void* data, uint length)
        {
            this.world = world;
            this.data = data;
            this.length = (int)length;
            epoch = world.Epoch;
        }

        public int Length => world?.Epoch == epoch ? length : throw Stale();

        public T this[int row] => world.Keep(new Span<T>(data, Length)[row]);

        /// <summary>
        /// The fast way to loop. A span cannot throw when it is kept too long. It then has rows that may be
        /// other members', but never refers to freed memory, even once the world is disposed.
        /// </summary>
        public ReadOnlySpan<T> AsSpan() => AsWritableSpan();

        internal Span<T> AsWritableSpan()
        {
            Span<T> rows = Heap.SpanOf<T>(data, Length);
            GC.KeepAlive(world);
            return rows;
        }

        internal void Write(int row, T value)
        {
            var rows = new Span<T>(data, Length);
            rows[row] = value;
            GC.KeepAlive(world);
        }

        private static MyriadException Stale() =>
            new MyriadException(Status.Stale, "this column is out of date, as its rows may have moved: ask the population for it again");
    }

    /// <summary>As <see cref="ReadOnlyColumn{T}"/>, for a column of the game's or a declared fact.</summary>
    public readonly struct Column<T> where T : struct
    {
        private readonly ReadOnlyColumn<T> view;

        internal Column(ReadOnlyColumn<T> view) => this.view = view;

        public int Length => view.Length;

        public T this[int row]
        {
            get => view[row];
            set => view.Write(row, value);
        }

        /// <summary>See <see cref="ReadOnlyColumn{T}.AsSpan"/>.</summary>
        public Span<T> AsSpan() => view.AsWritableSpan();
    }
}
