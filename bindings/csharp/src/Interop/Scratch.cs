using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Myriad
{
    /// <summary>Holds all that a definition points to, until C has copied it.</summary>
    internal sealed unsafe class Scratch : IDisposable
    {
        private readonly List<IntPtr> copies = new List<IntPtr>();
        private readonly List<NativeObject> objects = new List<NativeObject>();

        public void* Copy<T>(ReadOnlySpan<T> items) where T : struct
        {
            ReadOnlySpan<byte> bytes = MemoryMarshal.AsBytes(items);
            void* copy = Take(bytes.Length);
            bytes.CopyTo(new Span<byte>(copy, bytes.Length));
            return copy;
        }

        /// <summary>Null for no bytes.</summary>
        public void* Take(int size)
        {
            if (size == 0)
                return null;
            IntPtr memory = Marshal.AllocHGlobal(size);
            copies.Add(memory);
            return (void*)memory;
        }

        public void* List<TItem, TRaw>(IList<TItem> items, Func<TItem, TRaw> toRaw, out uint count) where TRaw : struct
        {
            var raws = new TRaw[items.Count];
            for (int i = 0; i < raws.Length; i++)
                raws[i] = items[i] != null ? toRaw(items[i]) : throw new ArgumentException($"{typeof(TItem).Name} {i} is null");
            count = (uint)raws.Length;
            return Copy<TRaw>(raws);
        }

        public byte* Text(string text) =>
            text == null ? null : (byte*)Copy<byte>(new ReadOnlySpan<byte>(Utf8.Encode(text), 0, Utf8.SizeOf(text)));

        public void* Borrow(NativeObject item)
        {
            objects.Add(item);
            return item == null ? null : (void*)item.Handle;
        }

        public void Dispose()
        {
            foreach (IntPtr copy in copies)
                Marshal.FreeHGlobal(copy);
            copies.Clear();
            objects.Clear();
        }
    }
}
