using System;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    public unsafe partial class BakeDef
    {
        public ReadOnlyMemory<Vec3> Vertices { get; set; }

        /// <summary>Three for each triangle. A floor's corners run anticlockwise, seen from above in right-handed axes.</summary>
        public ReadOnlyMemory<int> Indices { get; set; }

        /// <summary>One for each triangle. With none, all is ground.</summary>
        public ReadOnlyMemory<byte> Materials { get; set; }

        internal myr_bake_def ToRaw(Scratch scratch)
        {
            if (Indices.Length % 3 != 0)
                throw new ArgumentException($"Indices must have three for each triangle, and has {Indices.Length}");
            myr_bake_def raw = PlainFields(scratch);
            raw.vertex_count = (uint)Vertices.Length;
            raw.triangle_count = (uint)Indices.Length / 3;
            if (!Materials.IsEmpty)
                Guard.Length(Materials.Length, raw.triangle_count, nameof(Materials));
            raw.vertices = (float*)scratch.Copy(Vertices.Span);
            raw.indices = (uint*)scratch.Copy(Indices.Span);
            raw.materials = (byte*)scratch.Copy(Materials.Span);
            return raw;
        }
    }

    /// <summary>Triangles baked into floors and solid space. A terrain or a world copies it.</summary>
    public sealed unsafe class Level : NativeObject
    {
        private Level(myr_level* pointer) => Own(pointer);

        public LevelInfo Info
        {
            get
            {
                LevelInfo info;
                myr_error error;
                MyriadException.Check(Native.myr_level_inspect((myr_level*)Handle, &info, (UIntPtr)sizeof(LevelInfo), &error), &error);
                return Keep(info);
            }
        }

        public static Level Bake(BakeDef def)
        {
            using (var scratch = new Scratch())
            {
                myr_bake_def raw = Guard.NotNull(def, nameof(def)).ToRaw(scratch);
                myr_level* level;
                myr_error error;
                MyriadException.Check(Native.myr_level_bake(&raw, &level, &error), &error);
                return new Level(level);
            }
        }

        /// <summary>Takes the bytes of a .level file.</summary>
        public static Level Load(ReadOnlySpan<byte> bytes)
        {
            myr_level* level;
            myr_error error;
            fixed (byte* data = &MemoryMarshal.GetReference(bytes))
                MyriadException.Check(Native.myr_level_load(data, (UIntPtr)bytes.Length, null, &level, &error), &error);
            return new Level(level);
        }

        /// <summary>Makes the level of a mesh that has changed only within <paramref name="area"/>.</summary>
        public Level Rebake(Area area, BakeDef def)
        {
            using (var scratch = new Scratch())
            {
                myr_bake_def raw = Guard.NotNull(def, nameof(def)).ToRaw(scratch);
                myr_level* level;
                myr_error error;
                MyriadException.Check(Native.myr_level_rebake((myr_level*)scratch.Borrow(this), area, &raw, &level, &error), &error);
                return new Level(level);
            }
        }

        public byte[] Save()
        {
            var bytes = new byte[(int)Native.myr_level_save((myr_level*)Handle, null, UIntPtr.Zero)];
            fixed (byte* data = bytes)
                Native.myr_level_save((myr_level*)Handle, data, (UIntPtr)bytes.Length);
            return Keep(bytes);
        }

        internal override void Destroy(void* pointer, bool disposing) => Native.myr_level_destroy((myr_level*)pointer);
    }
}
