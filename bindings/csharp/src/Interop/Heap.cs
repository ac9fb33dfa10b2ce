using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>
    /// The allocator of worlds. Its blocks are pinned arrays, and freeing one only unpins it. A span
    /// over a column refers to that array, so the collector keeps it for as long as the span lasts.
    /// </summary>
    internal static unsafe class Heap
    {
        private struct Block
        {
            public long[] Words;
            public GCHandle Pin;
            public byte* Start;
        }

        // In order of address.
        private static readonly List<Block> Blocks = new List<Block>();
        private static readonly myr_allocator_allocate_fn OnAllocate = Allocate;
        private static readonly myr_allocator_release_fn OnRelease = Release;

        public static readonly myr_allocator Allocator = new myr_allocator
        {
            allocate = Marshal.GetFunctionPointerForDelegate(OnAllocate),
            release = Marshal.GetFunctionPointerForDelegate(OnRelease),
        };

        /// <summary>Takes memory that is in a block.</summary>
        public static Span<T> SpanOf<T>(void* data, int count) where T : struct
        {
            if (count == 0)
                return default;
            Block block;
            lock (Blocks)
                block = Blocks[CountUpTo(data) - 1];
            long offset = (byte*)data - block.Start;
            int skip = (int)(offset % sizeof(long)), size = checked(count * Plain<T>.Size);
            var words = new Span<long>(block.Words, (int)(offset / sizeof(long)), (skip + size + 7) / sizeof(long));
            return MemoryMarshal.Cast<byte, T>(MemoryMarshal.AsBytes(words).Slice(skip, size));
        }

        private static int CountUpTo(void* address)
        {
            int low = 0, high = Blocks.Count;
            while (low < high)
            {
                int middle = (low + high) / 2;
                if (Blocks[middle].Start <= address)
                    low = middle + 1;
                else
                    high = middle;
            }
            return low;
        }

        [MonoPInvokeCallback(typeof(myr_allocator_allocate_fn))]
        private static void* Allocate(void* context, UIntPtr size, UIntPtr alignment)
        {
            var block = new Block();
            try
            {
                block.Words = new long[checked((int)(((ulong)size + (ulong)alignment) / sizeof(long) + 1))];
                block.Pin = GCHandle.Alloc(block.Words, GCHandleType.Pinned);
                block.Start = (byte*)block.Pin.AddrOfPinnedObject();
                lock (Blocks)
                    Blocks.Insert(CountUpTo(block.Start), block);
            }
            catch (Exception e) when (e is OutOfMemoryException || e is OverflowException)
            {
                if (block.Pin.IsAllocated)
                    block.Pin.Free();
                return null;
            }
            ulong mask = (ulong)alignment - 1;
            return (void*)(((ulong)block.Start + mask) & ~mask);
        }

        [MonoPInvokeCallback(typeof(myr_allocator_release_fn))]
        private static void Release(void* context, void* memory, UIntPtr size)
        {
            lock (Blocks)
            {
                int index = CountUpTo(memory) - 1;
                Blocks[index].Pin.Free();
                Blocks.RemoveAt(index);
            }
        }
    }

    /// <summary>What C needs to know of a type that a game keeps in a column or a task's memory.</summary>
    internal static class Plain<T> where T : struct
    {
        private static readonly int SizeOrZero =
            RuntimeHelpers.IsReferenceOrContainsReferences<T>() ? 0 : MemoryMarshal.AsBytes(new Span<T>(new T[1])).Length;

        public static readonly ColumnType Type =
            typeof(T) == typeof(float) ? ColumnType.Float :
            typeof(T) == typeof(int) || typeof(T) == typeof(uint) ? ColumnType.Int32 :
            typeof(T) == typeof(Vec3) ? ColumnType.Point :
            typeof(T) == typeof(Subject) ? ColumnType.Subject : ColumnType.Bytes;

        public static int Size =>
            SizeOrZero != 0 ? SizeOrZero : throw new ArgumentException($"{typeof(T).Name} holds references, which Myriad cannot keep");

        /// <summary>Any other struct of the right size will do, such as an engine's vector for a point.</summary>
        public static void CheckColumn(string name, ColumnType type, uint stride)
        {
            if (Size != stride || (Type != type && Type != ColumnType.Bytes))
                throw new MyriadException(Status.Invalid,
                    $"the column '{name}' is of type {type} with {stride} bytes a row, and not {typeof(T).Name}");
        }
    }
}
