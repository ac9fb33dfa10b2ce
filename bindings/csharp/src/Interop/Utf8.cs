using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Myriad
{
    /// <summary>C's strings, with no garbage where a game would use them in every tick.</summary>
    internal static unsafe class Utf8
    {
        [ThreadStatic]
        private static byte[] buffer;

        public static int SizeOf(string text) => Encoding.UTF8.GetByteCount(text) + 1;

        /// <summary>The bytes last until this thread's next call.</summary>
        public static byte[] Encode(string text)
        {
            if (text == null)
                throw new ArgumentNullException(nameof(text), "a name or a path is null");
            if (text.Contains('\0'))
                throw new ArgumentException("a name or a path has a NUL character", nameof(text));
            int size = SizeOf(text);
            if (buffer == null || buffer.Length < size)
                buffer = new byte[Math.Max(size, 256)];
            buffer[Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0)] = 0;
            return buffer;
        }

        public static string Decode(byte* text) => text == null ? null : Marshal.PtrToStringUTF8((IntPtr)text);
    }

    /// <summary>Makes a string once for each name of a state, a task or a place.</summary>
    internal sealed unsafe class Names
    {
        private sealed class Name
        {
            public byte[] Bytes;
            public string Text;
            public Name Next;
        }

        // By content, as an address can come to hold another name after a reload.
        private readonly Dictionary<int, Name> byHash = new Dictionary<int, Name>();

        public string Get(byte* text)
        {
            if (text == null)
                return null;
            int length = 0, hash = 0;
            while (text[length] != 0)
                hash = unchecked(hash * 31 + text[length++]);
            var bytes = new ReadOnlySpan<byte>(text, length);
            lock (byHash)
            {
                byHash.TryGetValue(hash, out Name first);
                for (Name name = first; name != null; name = name.Next)
                {
                    if (bytes.SequenceEqual(new ReadOnlySpan<byte>(name.Bytes)))
                        return name.Text;
                }
                return (byHash[hash] = new Name { Bytes = bytes.ToArray(), Text = Utf8.Decode(text), Next = first }).Text;
            }
        }
    }
}
