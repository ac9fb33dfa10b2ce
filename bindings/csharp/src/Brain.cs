using System;
using System.Runtime.InteropServices;
using System.Text;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>Populations copy their brain, so it may be disposed as soon as they are made.</summary>
    public sealed unsafe class Brain : NativeObject
    {
        private Brain(myr_brain* pointer) => Own(pointer);

        /// <summary><paramref name="name"/> labels errors, and <paramref name="read"/> supplies the files that subtrees name.</summary>
        public static Brain Parse(string json, string name = "brain", ReadFile read = null) =>
            Load(Encoding.UTF8.GetBytes(Guard.NotNull(json, nameof(json))), name, read);

        /// <summary>Takes JSON or a cooked brain.</summary>
        public static Brain Load(ReadOnlySpan<byte> bytes, string name = "brain", ReadFile read = null)
        {
            using (var scratch = new Scratch())
            using (var reader = new FileReader(read))
            {
                myr_brain_def def;
                Native.myr_brain_def_init(&def, (UIntPtr)sizeof(myr_brain_def));
                def.read_file = reader.Function;
                def.context = reader.Context;
                myr_brain* brain;
                myr_error error;
                fixed (byte* data = &MemoryMarshal.GetReference(bytes))
                    reader.Check(Native.myr_brain_load(data, (UIntPtr)bytes.Length, scratch.Text(name), &def, &brain, &error), &error);
                return new Brain(brain);
            }
        }

        /// <summary>The inspector can write edits back to a brain that was loaded this way.</summary>
        public static Brain LoadFile(string path)
        {
            myr_brain* brain;
            myr_error error;
            fixed (byte* text = Utf8.Encode(path))
                MyriadException.Check(Native.myr_brain_load_file(text, null, &brain, &error), &error);
            return new Brain(brain);
        }

        public byte[] Cook()
        {
            var bytes = new byte[(int)Native.myr_brain_cook((myr_brain*)Handle, null, UIntPtr.Zero)];
            fixed (byte* data = bytes)
                Native.myr_brain_cook((myr_brain*)Handle, data, (UIntPtr)bytes.Length);
            return Keep(bytes);
        }

        internal override void Destroy(void* pointer, bool disposing) => Native.myr_brain_destroy((myr_brain*)pointer);
    }
}
